about: A narrower run fixes nothing. The gate stays open until the same or a wider run passes.
steps:
  - shell: pytest tests
    exit: 1
    output: |
      FAILED tests/test_cart.py::test_total - assert 99 == 100
      ========= 1 failed, 11 passed in 0.41s =========
  - edit: shop/cart.py
  - shell: pytest tests/test_a.py -k one
    output: |
      ========= 1 passed, 3 deselected in 0.39s =========
  - compact
  - shell: pytest
    output: |
      ========= 14 passed in 0.39s =========
expect:
  evidence:
    - a c1 tool_result tool=bash status=FAIL output_summary="assert 99 == 100" cmd="pytest tests" fault=code
    - a c1 gate_check kind=test cmd="pytest tests" status=FAIL
    - a c2 tool_result tool=edit status=PASS output_summary="1 file" input=shop/cart.py
    - a c3 tool_result tool=bash status=PASS output_summary="1 passed, 0 failed, 0 skipped" cmd="pytest tests/test_a.py -k one"
    - a c3 gate_check kind=test cmd="pytest tests/test_a.py -k one" status=PASS
    - a t2_compaction captured_calls=3 pending_gate=test pending_cmd="pytest tests"
    - a c4 tool_result tool=bash status=PASS output_summary="14 passed, 0 failed, 0 skipped" cmd=pytest
    - a c4 gate_check kind=test cmd=pytest status=PASS
    - a c4 t4_learning gate=test cmd="pytest tests" from=FAIL to=PASS evidence_chain=c1,c2,c4 fix_ref=c2 fix=edit
  memories: []
  model:
    - |-
      handoff to a:
      Keep these commands from this session in the summary, exactly as written:
      - still failing: `pytest tests`
      - known to work: `pytest tests/test_a.py -k one`
