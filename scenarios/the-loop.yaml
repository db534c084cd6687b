about: A repair is drafted, a person approves it, and the same error gets the hint. Nothing comes before approval, or for another error.
steps:
  - turn
  - shell: pnpm test
    exit: 1
    output: |
      ERR_PNPM_UNSUPPORTED_ENGINE  Unsupported environment (bad pnpm and/or Node.js version)

      Expected version: >=22
      Got: v18.20.4
  - shell: source ~/.nvm/nvm.sh && nvm use && pnpm test
    output: |
      Test Files  4 passed (4)
           Tests  31 passed (31)
  - end
  - session: before-approval
  - shell: pnpm test
    exit: 1
    output: |
      ERR_PNPM_UNSUPPORTED_ENGINE  Unsupported environment (bad pnpm and/or Node.js version)

      Expected version: >=22
      Got: v18.20.4
  - person: approve
  - session: after-approval
  - turn
  - shell: pnpm build
    exit: 1
    dir: packages/api
    output: |
      ERR_PNPM_UNSUPPORTED_ENGINE  Unsupported environment (bad pnpm and/or Node.js version)

      Expected version: >=22
      Got: v18.20.4
  - shell: source ~/.nvm/nvm.sh && nvm use && pnpm build
    dir: packages/api
  - shell: pnpm deploy:prod
    exit: 1
    output: |
      ERR_PNPM_NO_SCRIPT  Missing script: deploy:prod
  - end
never:
  shown: [tool_result, t1_evidence]
expect:
  evidence:
    - a c1 tool_result tool=bash status=FAIL output_summary="ERR_PNPM_UNSUPPORTED_ENGINE  Unsupported environment (bad pnpm and/or Node.js version)" cmd="pnpm test" fault=environment
    - a c1 gate_check kind=test cmd="pnpm test" status=FAIL
    - a c2 tool_result tool=bash status=PASS output_summary="31 passed, 0 failed, 0 skipped" cmd="source ~/.nvm/nvm.sh && nvm use && pnpm test"
    - a c2 gate_check kind=test cmd="pnpm test" status=PASS
    - a c2 t1_evidence from="pnpm test" to="source ~/.nvm/nvm.sh && nvm use && pnpm test" evidence_refs=c1,c2 fix=command
    - a c2 t4_learning gate=test cmd="pnpm test" from=FAIL to=PASS evidence_chain=c1,c2 fix_ref=c2 fix=command
    - a session_convergence turns=1 re_derives=0 calls=2 failures=1
    - before-approval c3 tool_result tool=bash status=FAIL output_summary="ERR_PNPM_UNSUPPORTED_ENGINE  Unsupported environment (bad pnpm and/or Node.js version)" cmd="pnpm test" fault=environment
    - before-approval c3 gate_check kind=test cmd="pnpm test" status=FAIL
    - memory_change action=approve actor=person memory=id2
    - after-approval c4 tool_result tool=bash status=FAIL output_summary="ERR_PNPM_UNSUPPORTED_ENGINE  Unsupported environment (bad pnpm and/or Node.js version)" cmd="pnpm build" dir=packages/api fault=environment
    - after-approval c4 gate_check kind=build cmd="pnpm build" status=FAIL dir=packages/api
    - after-approval c4 hint_shown memory=id2
    - after-approval c5 tool_result tool=bash status=PASS output_summary="exit 0" cmd="source ~/.nvm/nvm.sh && nvm use && pnpm build" dir=packages/api
    - after-approval c5 gate_check kind=build cmd="pnpm build" status=PASS dir=packages/api
    - after-approval c5 t1_evidence from="pnpm build" to="source ~/.nvm/nvm.sh && nvm use && pnpm build" evidence_refs=c4,c5 fix=command
    - after-approval c5 t4_learning gate=build cmd="pnpm build" from=FAIL to=PASS evidence_chain=c4,c5 fix_ref=c5 fix=command
    - after-approval c5 hint_outcome memory=id2 result=worked
    - 'after-approval c6 tool_result tool=bash status=FAIL output_summary="ERR_PNPM_NO_SCRIPT  Missing script: deploy:prod" cmd="pnpm deploy:prod" fault=environment'
    - after-approval session_convergence turns=1 re_derives=0 calls=3 failures=2
  memories:
    - id2 (active) When `pnpm test` fails with "ERR_PNPM_UNSUPPORTED_ENGINE  Unsupported environment (bad pnpm and/or Node.js version)", prefix it with `source ~/.nvm/nvm.sh && nvm use &&`.
  model:
    - |-
      hint on c4 to after-approval:
      <hardwon-hint>
      This error has been fixed here before.
      When `pnpm test` fails with "ERR_PNPM_UNSUPPORTED_ENGINE  Unsupported environment (bad pnpm and/or Node.js version)", prefix it with `source ~/.nvm/nvm.sh && nvm use &&`.
      </hardwon-hint>
