about: A session that is resumed in a new process still knows its open failures. A parallel session does not share them.
steps:
  - shell: pytest
    exit: 127
    output: |
      bash: line 1: pytest: command not found
  - session: other
  - shell: poetry run pytest
    output: |
      ========= 12 passed in 0.39s =========
  - restart
  - session: a
  - shell: uv run pytest
    output: |
      ========= 12 passed in 0.39s =========
expect:
  evidence:
    - 'a c1 tool_result tool=bash status=FAIL output_summary="bash: line 1: pytest: command not found" cmd=pytest fault=environment'
    - a c1 gate_check kind=test cmd=pytest status=FAIL
    - other c2 tool_result tool=bash status=PASS output_summary="12 passed, 0 failed, 0 skipped" cmd="poetry run pytest"
    - other c2 gate_check kind=test cmd="poetry run pytest" status=PASS
    - a c3 tool_result tool=bash status=PASS output_summary="12 passed, 0 failed, 0 skipped" cmd="uv run pytest"
    - a c3 gate_check kind=test cmd="uv run pytest" status=PASS
    - a c3 t1_evidence from=pytest to="uv run pytest" evidence_refs=c1,c3 fix=command
    - a c3 t4_learning gate=test cmd=pytest from=FAIL to=PASS evidence_chain=c1,c3 fix_ref=c3 fix=command
  memories:
    - 'id2 (proposed) When `pytest` fails with "bash: line 1: pytest: command not found", prefix it with `uv run`.'
  model: []
