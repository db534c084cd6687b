about: A compaction records what was captured and what is failing, hands both over, and the session carries on.
steps:
  - turn
  - shell: npx tsc --noEmit
  - shell: pytest -q
    exit: 1
    output: |
      FAILED tests/test_cart.py::test_total - assert 99 == 100
      ========= 1 failed, 11 passed in 0.41s =========
  - compact
  - edit: shop/cart.py
  - shell: pytest -q
    output: |
      ========= 12 passed in 0.39s =========
  - compact
  - end
expect:
  evidence:
    - a c1 tool_result tool=bash status=PASS output_summary="exit 0" cmd="npx tsc --noEmit"
    - a c1 gate_check kind=typecheck cmd="npx tsc --noEmit" status=PASS
    - a c2 tool_result tool=bash status=FAIL output_summary="assert 99 == 100" cmd="pytest -q" fault=code
    - a c2 gate_check kind=test cmd="pytest -q" status=FAIL
    - a t2_compaction captured_calls=2 pending_gate=test pending_cmd="pytest -q"
    - a c3 tool_result tool=edit status=PASS output_summary="1 file" input=shop/cart.py
    - a c4 tool_result tool=bash status=PASS output_summary="12 passed, 0 failed, 0 skipped" cmd="pytest -q"
    - a c4 gate_check kind=test cmd="pytest -q" status=PASS
    - a c4 t4_learning gate=test cmd="pytest -q" from=FAIL to=PASS evidence_chain=c2,c3,c4 fix_ref=c3 fix=edit
    - a t2_compaction captured_calls=2
    - a session_convergence turns=1 re_derives=0 calls=4 failures=1
  memories: []
  model:
    - |-
      handoff to a:
      Keep these commands from this session in the summary, exactly as written:
      - still failing: `pytest -q`
      - known to work: `npx tsc --noEmit`
    - |-
      handoff to a:
      Keep these commands from this session in the summary, exactly as written:
      - known to work: `pytest -q`
      - known to work: `npx tsc --noEmit`
