about: A sibling is not a retry, and a cancel is not a failure.
steps:
  - parallel:
      - shell: cargo build
        aborted: true
      - shell: cargo build --offline
  - parallel:
      - shell: python scripts/seed.py
        exit: 127
        output: "bash: line 1: python: command not found"
      - shell: python3 scripts/seed.py
expect:
  evidence:
    - a c1 tool_result tool=bash status=UNKNOWN output_summary=aborted cmd="cargo build"
    - a c1 gate_check kind=build cmd="cargo build" status=UNKNOWN
    - a c2 tool_result tool=bash status=PASS output_summary="exit 0" cmd="cargo build --offline"
    - a c2 gate_check kind=build cmd="cargo build --offline" status=PASS
    - 'a c3 tool_result tool=bash status=FAIL output_summary="bash: line 1: python: command not found" cmd="python scripts/seed.py" fault=environment'
    - a c4 tool_result tool=bash status=PASS output_summary="exit 0" cmd="python3 scripts/seed.py"
  memories: []
  model: []
