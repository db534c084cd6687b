about: A hang is cured by a variable, a flag or more time. Fewer tests, another command and an edit teach nothing, and a server is no failure.
settings: { autoApprove: all }
steps:
  - { shell: git merge topic, exit: null }
  - shell: GIT_EDITOR=true git merge topic
  - { shell: npm test, exit: null, output: Waiting for file changes... }
  - shell: npm ci
  - shell: npm test -- --run
  - { shell: cargo build, exit: null }
  - { shell: cargo build, timeout: 600 }
  - { shell: pytest, exit: null }
  - { shell: pytest tests/test_cart.py, output: "=== 1 passed in 0.1s ===" }
  - edit: shop/poll.py
  - { shell: pytest -p no:cacheprovider, output: "=== 9 passed in 0.1s ===" }
  - { shell: npm run dev, exit: null }
  - session: b
  - { shell: git fetch && git merge main, exit: null }
  - { shell: git push, exit: null }
  - { shell: cargo build, exit: null }
  - { shell: cargo build, exit: null, timeout: 600 }
expect:
  evidence:
    - a c1 tool_result tool=bash status=FAIL output_summary="git merge timed out" cmd="git merge topic" warning=timeout fault=environment
    - a c2 tool_result tool=bash status=PASS output_summary="exit 0" cmd="GIT_EDITOR=true git merge topic"
    - a c2 t1_evidence from="git merge topic" to="GIT_EDITOR=true git merge topic" evidence_refs=c1,c2 fix=command
    - a c3 tool_result tool=bash status=FAIL output_summary="npm test timed out" cmd="npm test" warning=timeout fault=environment
    - a c3 gate_check kind=test cmd="npm test" status=UNKNOWN
    - a c3 hint_shown memory=watch-mode
    - a c4 tool_result tool=bash status=PASS output_summary="exit 0" cmd="npm ci"
    - a c5 tool_result tool=bash status=PASS output_summary="exit 0" cmd="npm test -- --run"
    - a c5 gate_check kind=test cmd="npm test -- --run" status=PASS
    - a c5 t1_evidence from="npm test" to="npm test -- --run" evidence_refs=c3,c5 fix=command
    - a c5 hint_outcome memory=watch-mode result=worked
    - a c6 tool_result tool=bash status=FAIL output_summary="cargo build timed out" cmd="cargo build" warning=timeout fault=environment
    - a c6 gate_check kind=build cmd="cargo build" status=UNKNOWN
    - a c7 tool_result tool=bash status=PASS output_summary="exit 0" cmd="cargo build"
    - a c7 gate_check kind=build cmd="cargo build" status=PASS
    - a c7 t1_evidence from="cargo build" to="cargo build" evidence_refs=c6,c7 fix=command
    - a c8 tool_result tool=bash status=FAIL output_summary="pytest timed out" cmd=pytest warning=timeout fault=environment
    - a c8 gate_check kind=test cmd=pytest status=UNKNOWN
    - a c9 tool_result tool=bash status=PASS output_summary="1 passed, 0 failed, 0 skipped" cmd="pytest tests/test_cart.py"
    - a c9 gate_check kind=test cmd="pytest tests/test_cart.py" status=PASS
    - a c10 tool_result tool=edit status=PASS output_summary="1 file" input=shop/poll.py
    - a c11 tool_result tool=bash status=PASS output_summary="9 passed, 0 failed, 0 skipped" cmd="pytest -p no:cacheprovider"
    - a c11 gate_check kind=test cmd="pytest -p no:cacheprovider" status=PASS
    - a c12 tool_result tool=bash status=UNKNOWN output_summary="timed out or was killed" cmd="npm run dev" warning=timeout
    - b c13 tool_result tool=bash status=FAIL output_summary="git merge timed out" cmd="git fetch && git merge main" warning=timeout fault=environment
    - b c13 hint_shown memory=id2
    - b c14 tool_result tool=bash status=FAIL output_summary="git push timed out" cmd="git push" warning=timeout fault=environment
    - b c15 tool_result tool=bash status=FAIL output_summary="cargo build timed out" cmd="cargo build" warning=timeout fault=environment
    - b c15 gate_check kind=build cmd="cargo build" status=UNKNOWN
    - b c15 hint_shown memory=id4
    - b c16 tool_result tool=bash status=FAIL output_summary="cargo build timed out" cmd="cargo build" warning=timeout fault=environment
    - b c16 gate_check kind=build cmd="cargo build" status=UNKNOWN
    - b c16 hint_outcome memory=id4 result=failed
  memories:
    - id2 (active, auto) When `git merge topic` fails with "git merge timed out", prefix it with `GIT_EDITOR=true`.
    - id4 (active, auto) When `cargo build` fails with "cargo build timed out", give the call a timeout of 600 seconds.
  model:
    - |-
      hint on c3 to a:
      <hardwon-hint>
      This error has a known cause.
      When a command hangs "waiting for file changes", it is in watch mode and will never end. Run it once: `--run` for Vitest, `--watchAll=false` for Jest, no `--watch` for others. Through `npm`, put `--` before the flag.
      </hardwon-hint>
    - |-
      hint on c13 to b:
      <hardwon-hint>
      This error has been fixed here before.
      When `git merge topic` fails with "git merge timed out", prefix it with `GIT_EDITOR=true`.
      </hardwon-hint>
    - |-
      hint on c15 to b:
      <hardwon-hint>
      This error has been fixed here before.
      When `cargo build` fails with "cargo build timed out", give the call a timeout of 600 seconds.
      </hardwon-hint>
