about: A lesson that a person approves as a rewrite mends the next command before it runs, and one approved as a stop saves a hang.
steps:
  - shell: pnpm test
    exit: 1
    output: |
      ERR_PNPM_UNSUPPORTED_ENGINE  Unsupported environment (bad pnpm and/or Node.js version)
  - shell: source ~/.nvm/nvm.sh && nvm use && pnpm test
  - person: approve
    as: rewrite
  - shell: ./sync.sh
    exit: null
    seconds: 120
    output: "Continue? [y/N]"
  - shell: ./sync.sh --yes
  - person: approve
    as: stop
  - session: b
  - shell: pnpm test
    output: "Tests  31 passed (31)"
  - shell: ./sync.sh
  - shell: ./sync.sh --yes
expect:
  evidence:
    - a c1 tool_result tool=bash status=FAIL output_summary="ERR_PNPM_UNSUPPORTED_ENGINE  Unsupported environment (bad pnpm and/or Node.js version)" cmd="pnpm test" fault=environment
    - a c1 gate_check kind=test cmd="pnpm test" status=FAIL
    - a c2 tool_result tool=bash status=PASS output_summary="exit 0" cmd="source ~/.nvm/nvm.sh && nvm use && pnpm test"
    - a c2 gate_check kind=test cmd="pnpm test" status=PASS
    - a c2 t1_evidence from="pnpm test" to="source ~/.nvm/nvm.sh && nvm use && pnpm test" evidence_refs=c1,c2 fix=command
    - a c2 t4_learning gate=test cmd="pnpm test" from=FAIL to=PASS evidence_chain=c1,c2 fix_ref=c2 fix=command
    - memory_change action=approve actor=person memory=id2
    - a c3 tool_result tool=bash status=FAIL output_summary="sync.sh timed out" cmd=./sync.sh warning=timeout fault=environment
    - a c4 tool_result tool=bash status=PASS output_summary="exit 0" cmd="./sync.sh --yes"
    - a c4 t1_evidence from=./sync.sh to="./sync.sh --yes" evidence_refs=c3,c4 fix=command
    - memory_change action=approve actor=person memory=id5
    - b c5 call_rewritten memory=id2 cmd="pnpm test" to="source ~/.nvm/nvm.sh && nvm use && pnpm test"
    - b c5 tool_result tool=bash status=PASS output_summary="exit 0" cmd="source ~/.nvm/nvm.sh && nvm use && pnpm test" rewritten=true
    - b c5 gate_check kind=test cmd="pnpm test" status=PASS
    - b c6 call_stopped memory=id5 cmd=./sync.sh
    - b c7 tool_result tool=bash status=PASS output_summary="exit 0" cmd="./sync.sh --yes"
  memories:
    - id2 (active) When `pnpm test` fails with "ERR_PNPM_UNSUPPORTED_ENGINE  Unsupported environment (bad pnpm and/or Node.js version)", prefix it with `source ~/.nvm/nvm.sh && nvm use &&`.
    - id5 (active) When `./sync.sh` fails with "sync.sh timed out", use `--yes`.
  model:
    - |-
      rewrite on c5 to b:
      <hardwon-hint>This ran as `source ~/.nvm/nvm.sh && nvm use && pnpm test`, by an approved lesson: When `pnpm test` fails with "ERR_PNPM_UNSUPPORTED_ENGINE Unsupported environment (bad pnpm and/or Node.js version)", prefix it with `source ~/.nvm/nvm.sh && nvm use &&`. To run a line unchanged, end it with `# as typed`.</hardwon-hint>
    - |-
      stop on c6 to b:
      <hardwon-hint>
      This command was not run: it is known to hang, or to fail slowly.
      When `./sync.sh` fails with "sync.sh timed out", use `--yes`.
      If you need it as it is, send the same command again.
      </hardwon-hint>
