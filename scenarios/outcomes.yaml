about: A hint works, is ignored, and then fails three times in a row, which returns its lesson to review.
steps:
  - shell: npm test
    exit: 1
    output: |
      Error: Cannot find module '@shop/schema'
  - shell: npm run codegen
  - shell: npm test
    output: |
      Test Files  4 passed (4)
           Tests  31 passed (31)
  - person: approve
  - session: works
  - shell: npm test
    exit: 1
    output: |
      Error: Cannot find module '@shop/schema'
  - shell: npm run codegen
  - shell: npm test
    output: |
      Test Files  4 passed (4)
           Tests  31 passed (31)
  - session: ignores
  - shell: npm test
    exit: 1
    output: |
      Error: Cannot find module '@shop/schema'
  - end
  - session: fails
  - shell: npm test
    exit: 1
    output: |
      Error: Cannot find module '@shop/schema'
  - shell: npm run codegen
  - shell: npm test
    exit: 1
    output: |
      Error: Cannot find module '@shop/schema'
  - shell: npm run codegen
  - shell: npm test
    exit: 1
    output: |
      Error: Cannot find module '@shop/schema'
  - shell: npm run codegen
  - shell: npm test
    exit: 1
    output: |
      Error: Cannot find module '@shop/schema'
expect:
  evidence:
    - 'a c1 tool_result tool=bash status=FAIL output_summary="Error: Cannot find module ''@shop/schema''" cmd="npm test" fault=environment'
    - a c1 gate_check kind=test cmd="npm test" status=FAIL
    - a c2 tool_result tool=bash status=PASS output_summary="exit 0" cmd="npm run codegen"
    - a c3 tool_result tool=bash status=PASS output_summary="31 passed, 0 failed, 0 skipped" cmd="npm test"
    - a c3 gate_check kind=test cmd="npm test" status=PASS
    - a c3 t1_evidence from="npm test" to="npm test" evidence_refs=c1,c2,c3 fix=command
    - a c3 t4_learning gate=test cmd="npm test" from=FAIL to=PASS evidence_chain=c1,c2,c3 fix_ref=c2 fix=command
    - memory_change action=approve actor=person memory=id2
    - 'works c4 tool_result tool=bash status=FAIL output_summary="Error: Cannot find module ''@shop/schema''" cmd="npm test" fault=environment'
    - works c4 gate_check kind=test cmd="npm test" status=FAIL
    - works c4 hint_shown memory=id2
    - works c5 tool_result tool=bash status=PASS output_summary="exit 0" cmd="npm run codegen"
    - works c6 tool_result tool=bash status=PASS output_summary="31 passed, 0 failed, 0 skipped" cmd="npm test"
    - works c6 gate_check kind=test cmd="npm test" status=PASS
    - works c6 t1_evidence from="npm test" to="npm test" evidence_refs=c4,c5,c6 fix=command
    - works c6 t4_learning gate=test cmd="npm test" from=FAIL to=PASS evidence_chain=c4,c5,c6 fix_ref=c5 fix=command
    - works c6 hint_outcome memory=id2 result=worked
    - 'ignores c7 tool_result tool=bash status=FAIL output_summary="Error: Cannot find module ''@shop/schema''" cmd="npm test" fault=environment'
    - ignores c7 gate_check kind=test cmd="npm test" status=FAIL
    - ignores c7 hint_shown memory=id2
    - ignores hint_outcome memory=id2 result=ignored
    - ignores session_convergence turns=1 re_derives=0 calls=1 failures=1
    - 'fails c8 tool_result tool=bash status=FAIL output_summary="Error: Cannot find module ''@shop/schema''" cmd="npm test" fault=environment'
    - fails c8 gate_check kind=test cmd="npm test" status=FAIL
    - fails c8 hint_shown memory=id2
    - fails c9 tool_result tool=bash status=PASS output_summary="exit 0" cmd="npm run codegen"
    - 'fails c10 tool_result tool=bash status=FAIL output_summary="Error: Cannot find module ''@shop/schema''" cmd="npm test" fault=environment'
    - fails c10 gate_check kind=test cmd="npm test" status=FAIL
    - fails c10 hint_outcome memory=id2 result=failed
    - fails c10 hint_shown memory=id2
    - fails c11 tool_result tool=bash status=PASS output_summary="exit 0" cmd="npm run codegen"
    - 'fails c12 tool_result tool=bash status=FAIL output_summary="Error: Cannot find module ''@shop/schema''" cmd="npm test" fault=environment'
    - fails c12 gate_check kind=test cmd="npm test" status=FAIL
    - fails c12 hint_outcome memory=id2 result=failed
    - fails c12 hint_shown memory=id2
    - fails c13 tool_result tool=bash status=PASS output_summary="exit 0" cmd="npm run codegen"
    - 'fails c14 tool_result tool=bash status=FAIL output_summary="Error: Cannot find module ''@shop/schema''" cmd="npm test" fault=environment'
    - fails c14 gate_check kind=test cmd="npm test" status=FAIL
    - fails c14 hint_outcome memory=id2 result=failed
  memories:
    - 'id2 (stale) When `npm test` fails with "Error: Cannot find module ''@shop/schema''", run `npm run codegen` first.'
  model:
    - |-
      hint on c4 to works:
      <hardwon-hint>
      This error has been fixed here before.
      When `npm test` fails with "Error: Cannot find module '@shop/schema'", run `npm run codegen` first.
      </hardwon-hint>
    - |-
      hint on c7 to ignores:
      <hardwon-hint>
      This error has been fixed here before.
      When `npm test` fails with "Error: Cannot find module '@shop/schema'", run `npm run codegen` first.
      </hardwon-hint>
    - |-
      hint on c8 to fails:
      <hardwon-hint>
      This error has been fixed here before.
      When `npm test` fails with "Error: Cannot find module '@shop/schema'", run `npm run codegen` first.
      </hardwon-hint>
    - |-
      hint on c10 to fails:
      <hardwon-hint>
      This error has been fixed here before.
      When `npm test` fails with "Error: Cannot find module '@shop/schema'", run `npm run codegen` first.
      </hardwon-hint>
    - |-
      hint on c12 to fails:
      <hardwon-hint>
      This error has been fixed here before.
      When `npm test` fails with "Error: Cannot find module '@shop/schema'", run `npm run codegen` first.
      </hardwon-hint>
