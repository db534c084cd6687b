about: Two gates are open at once. Each has its own chain, and closes on its own pass. An everyday red, edit, green is no lesson.
steps:
  - shell: pytest
    exit: 1
    output: |
      FAILED tests/test_cart.py::test_total - assert 99 == 100
      ========= 1 failed, 11 passed in 0.41s =========
  - shell: npx tsc --noEmit
    exit: 2
    output: |
      src/api.ts(12,5): error TS2322: Type 'string' is not assignable to type 'number'.
  - edit: src/api.ts
  - shell: npx tsc --noEmit
  - edit: shop/cart.py
  - shell: pytest
    output: |
      ========= 12 passed in 0.39s =========
expect:
  evidence:
    - a c1 tool_result tool=bash status=FAIL output_summary="assert 99 == 100" cmd=pytest fault=code
    - a c1 gate_check kind=test cmd=pytest status=FAIL
    - a c2 tool_result tool=bash status=FAIL output_summary="Type 'string' is not assignable to type 'number'." cmd="npx tsc --noEmit" fault=code
    - a c2 gate_check kind=typecheck cmd="npx tsc --noEmit" status=FAIL
    - a c3 tool_result tool=edit status=PASS output_summary="1 file" input=src/api.ts
    - a c4 tool_result tool=bash status=PASS output_summary="exit 0" cmd="npx tsc --noEmit"
    - a c4 gate_check kind=typecheck cmd="npx tsc --noEmit" status=PASS
    - a c4 t4_learning gate=typecheck cmd="npx tsc --noEmit" from=FAIL to=PASS evidence_chain=c2,c3,c4 fix_ref=c3 fix=edit
    - a c5 tool_result tool=edit status=PASS output_summary="1 file" input=shop/cart.py
    - a c6 tool_result tool=bash status=PASS output_summary="12 passed, 0 failed, 0 skipped" cmd=pytest
    - a c6 gate_check kind=test cmd=pytest status=PASS
    - a c6 t4_learning gate=test cmd=pytest from=FAIL to=PASS evidence_chain=c1,c3,c5,c6 fix_ref=c5 fix=edit
  memories: []
  model: []
