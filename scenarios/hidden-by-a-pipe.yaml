about: A run whose result a pipe hides is UNKNOWN, and leaves the gate open. A masked run that shows its failure is a FAIL.
steps:
  - shell: pytest 2>&1 | tail -3
    output: |
      FAILED tests/test_cart.py::test_total - assert 99 == 100
      ========= 1 failed, 11 passed in 0.41s =========
  - edit: shop/cart.py
  - shell: pytest 2>&1 | grep FAILED
    exit: 1
  - compact
expect:
  evidence:
    - a c1 tool_result tool=bash status=FAIL output_summary="assert 99 == 100" cmd="pytest 2>&1 | tail -3" fault=code
    - a c1 gate_check kind=test cmd=pytest status=FAIL
    - a c2 tool_result tool=edit status=PASS output_summary="1 file" input=shop/cart.py
    - a c3 tool_result tool=bash status=UNKNOWN output_summary="exit 1" cmd="pytest 2>&1 | grep FAILED"
    - a c3 gate_check kind=test cmd=pytest status=UNKNOWN
    - a t2_compaction captured_calls=3 pending_gate=test pending_cmd="pytest 2>&1 | tail -3"
  memories: []
  model:
    - |-
      handoff to a:
      Keep these commands from this session in the summary, exactly as written:
      - still failing: `pytest 2>&1 | tail -3`
