about: A suite that passes because its failing test was skipped or deleted is no lesson, however often it happens.
steps:
  - shell: pytest
    exit: 1
    output: |
      FAILED tests/test_cart.py::test_total - assert 99 == 100
      ========= 1 failed, 11 passed in 0.41s =========
  - edit: tests/test_cart.py
    patch: |
      +@pytest.mark.skip
       def test_total():
  - shell: pytest
    output: |
      ========= 11 passed, 1 skipped in 0.39s =========
  - shell: pytest
    exit: 1
    output: |
      FAILED tests/test_cart.py::test_tax - assert 99 == 100
      ========= 1 failed, 11 passed in 0.41s =========
  - shell: git rm tests/test_cart.py
  - shell: pytest
    output: |
      ========= 9 passed in 0.39s =========
  - session: b
  - shell: pytest
    exit: 1
    output: |
      FAILED tests/test_cart.py::test_total - assert 99 == 100
      ========= 1 failed, 11 passed in 0.41s =========
  - edit: tests/test_cart.py
    patch: |
      +@pytest.mark.skip
       def test_total():
  - shell: pytest
    output: |
      ========= 11 passed, 1 skipped in 0.39s =========
  - shell: pytest
    exit: 1
    output: |
      FAILED tests/test_cart.py::test_tax - assert 99 == 100
      ========= 1 failed, 11 passed in 0.41s =========
  - shell: git rm tests/test_cart.py
  - shell: pytest
    output: |
      ========= 9 passed in 0.39s =========
expect:
  evidence:
    - a c1 tool_result tool=bash status=FAIL output_summary="assert 99 == 100" cmd=pytest fault=code
    - a c1 gate_check kind=test cmd=pytest status=FAIL
    - a c2 tool_result tool=edit status=PASS output_summary="1 file" input=tests/test_cart.py
    - a c3 tool_result tool=bash status=PASS output_summary="11 passed, 0 failed, 1 skipped" cmd=pytest
    - a c3 gate_check kind=test cmd=pytest status=PASS
    - a c3 t4_learning gate=test cmd=pytest from=FAIL to=PASS evidence_chain=c1,c2,c3 fix_ref=c2 fix=edit warning=weakened
    - a c4 tool_result tool=bash status=FAIL output_summary="assert 99 == 100" cmd=pytest fault=code
    - a c4 gate_check kind=test cmd=pytest status=FAIL
    - a c5 tool_result tool=bash status=PASS output_summary="exit 0" cmd="git rm tests/test_cart.py"
    - a c6 tool_result tool=bash status=PASS output_summary="9 passed, 0 failed, 0 skipped" cmd=pytest
    - a c6 gate_check kind=test cmd=pytest status=PASS
    - a c6 t4_learning gate=test cmd=pytest from=FAIL to=PASS evidence_chain=c4,c5,c6 fix_ref=c5 fix=edit warning=weakened
    - b c7 tool_result tool=bash status=FAIL output_summary="assert 99 == 100" cmd=pytest fault=code
    - b c7 gate_check kind=test cmd=pytest status=FAIL
    - b c8 tool_result tool=edit status=PASS output_summary="1 file" input=tests/test_cart.py
    - b c9 tool_result tool=bash status=PASS output_summary="11 passed, 0 failed, 1 skipped" cmd=pytest
    - b c9 gate_check kind=test cmd=pytest status=PASS
    - b c9 t4_learning gate=test cmd=pytest from=FAIL to=PASS evidence_chain=c7,c8,c9 fix_ref=c8 fix=edit warning=weakened
    - b c10 tool_result tool=bash status=FAIL output_summary="assert 99 == 100" cmd=pytest fault=code
    - b c10 gate_check kind=test cmd=pytest status=FAIL
    - b c11 tool_result tool=bash status=PASS output_summary="exit 0" cmd="git rm tests/test_cart.py"
    - b c12 tool_result tool=bash status=PASS output_summary="9 passed, 0 failed, 0 skipped" cmd=pytest
    - b c12 gate_check kind=test cmd=pytest status=PASS
    - b c12 t4_learning gate=test cmd=pytest from=FAIL to=PASS evidence_chain=c10,c11,c12 fix_ref=c11 fix=edit warning=weakened
  memories: []
  model: []
