about: Each lesson states the reusable change.
steps:
  - shell: npm run e2e
    exit: 254
    output: |
      npm error enoent Could not read package.json: Error: ENOENT: no such file or directory, open '/project/package.json'
  - shell: cd ui && npm run e2e
  - shell: bun run typecheck
    exit: 1
    output: |
      error: Script not found "typecheck"
  - shell: bun run type-check
  - shell: pytest --cov
    exit: 4
    output: |
      pytest: error: unrecognized arguments: --cov
  - shell: pytest
    output: |
      ========= 12 passed in 0.39s =========
  - shell: chronic cargo build
    exit: 127
    output: |
      bash: line 1: chronic: command not found
  - shell: cargo build
  - shell: git pull --rebase
    exit: 128
    output: |
      error: cannot pull with rebase: You have unstaged changes.
  - shell: git pull --rebase --autostash
expect:
  evidence:
    - 'a c1 tool_result tool=bash status=FAIL output_summary="npm error enoent Could not read package.json: Error: ENOENT: no such file or directory, open ''package.json''" cmd="npm run e2e" fault=environment'
    - a c1 gate_check kind=test cmd="npm run e2e" status=FAIL
    - a c2 tool_result tool=bash status=PASS output_summary="exit 0" cmd="cd ui && npm run e2e"
    - a c2 gate_check kind=test cmd="npm run e2e" status=PASS dir=ui
    - a c2 t1_evidence from="npm run e2e" to="cd ui && npm run e2e" evidence_refs=c1,c2 fix=command
    - a c2 t4_learning gate=test cmd="npm run e2e" from=FAIL to=PASS evidence_chain=c1,c2 fix_ref=c2 fix=command
    - 'a c3 tool_result tool=bash status=FAIL output_summary="error: Script not found \"typecheck\"" cmd="bun run typecheck" fault=environment'
    - a c3 gate_check kind=typecheck cmd="bun run typecheck" status=FAIL
    - a c4 tool_result tool=bash status=PASS output_summary="exit 0" cmd="bun run type-check"
    - a c4 gate_check kind=typecheck cmd="bun run type-check" status=PASS
    - a c4 t1_evidence from="bun run typecheck" to="bun run type-check" evidence_refs=c3,c4 fix=command
    - a c4 t4_learning gate=typecheck cmd="bun run typecheck" from=FAIL to=PASS evidence_chain=c3,c4 fix_ref=c4 fix=command
    - 'a c5 tool_result tool=bash status=FAIL output_summary="pytest: error: unrecognized arguments: --cov" cmd="pytest --cov" fault=environment'
    - a c5 gate_check kind=test cmd="pytest --cov" status=FAIL
    - a c6 tool_result tool=bash status=PASS output_summary="12 passed, 0 failed, 0 skipped" cmd=pytest
    - a c6 gate_check kind=test cmd=pytest status=PASS
    - a c6 t1_evidence from="pytest --cov" to=pytest evidence_refs=c5,c6 fix=command
    - a c6 t4_learning gate=test cmd="pytest --cov" from=FAIL to=PASS evidence_chain=c5,c6 fix_ref=c6 fix=command
    - 'a c7 tool_result tool=bash status=FAIL output_summary="bash: line 1: chronic: command not found" cmd="chronic cargo build" fault=environment'
    - a c7 gate_check kind=build cmd="chronic cargo build" status=FAIL
    - a c8 tool_result tool=bash status=PASS output_summary="exit 0" cmd="cargo build"
    - a c8 gate_check kind=build cmd="cargo build" status=PASS
    - a c8 t1_evidence from="chronic cargo build" to="cargo build" evidence_refs=c7,c8 fix=command
    - a c8 t4_learning gate=build cmd="chronic cargo build" from=FAIL to=PASS evidence_chain=c7,c8 fix_ref=c8 fix=command
    - 'a c9 tool_result tool=bash status=FAIL output_summary="error: cannot pull with rebase: You have unstaged changes." cmd="git pull --rebase" fault=environment'
    - a c10 tool_result tool=bash status=PASS output_summary="exit 0" cmd="git pull --rebase --autostash"
    - a c10 t1_evidence from="git pull --rebase" to="git pull --rebase --autostash" evidence_refs=c9,c10 fix=command
  memories:
    - 'id2 (proposed) When `npm run e2e` fails with "npm error enoent Could not read package.json: Error: ENOENT: no such file or directory, open ''package.json''", run it from `ui/`.'
    - 'id4 (proposed) When `bun run typecheck` fails with "error: Script not found \"typecheck\"", use `bun run type-check` instead of `bun run typecheck`.'
    - 'id6 (proposed) When `pytest --cov` fails with "pytest: error: unrecognized arguments: --cov", drop `--cov`.'
    - 'id8 (proposed) When `chronic cargo build` fails with "bash: line 1: chronic: command not found", drop the `chronic` wrapper.'
    - 'id10 (proposed) When `git pull --rebase` fails with "error: cannot pull with rebase: You have unstaged changes.", use `--autostash`.'
  model: []
