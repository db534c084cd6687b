about: A gate that passes with nothing changed is recorded as fix=none, and is no lesson.
steps:
  - shell: pytest
    exit: 1
    output: |
      FAILED tests/test_cart.py::test_retry - TimeoutError
      ========= 1 failed, 11 passed in 0.41s =========
  - shell: git status
  - shell: pytest -v
    output: |
      ========= 12 passed in 0.39s =========
expect:
  evidence:
    - a c1 tool_result tool=bash status=FAIL output_summary=TimeoutError cmd=pytest fault=code
    - a c1 gate_check kind=test cmd=pytest status=FAIL
    - a c2 tool_result tool=bash status=PASS output_summary="exit 0" cmd="git status"
    - a c3 tool_result tool=bash status=PASS output_summary="12 passed, 0 failed, 0 skipped" cmd="pytest -v"
    - a c3 gate_check kind=test cmd="pytest -v" status=PASS
    - a c3 t4_learning gate=test cmd=pytest from=FAIL to=PASS evidence_chain=c1,c3 fix=none warning=flaky
  memories: []
  model: []
