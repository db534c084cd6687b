about: A success that has nothing to do with the failure fixes nothing.
steps:
  - shell: npm run typecheck
    exit: 1
    output: |
      npm error Missing script: "typecheck"
  - shell: git status
  - shell: npm run build
  - shell: ls src
  - search: refundPolicy
    missed: true
  - search: createServer
  - read: src/a.ts
    error: "File not found: /project/src/a.ts"
  - read: src/billing.ts
expect:
  evidence:
    - 'a c1 tool_result tool=bash status=FAIL output_summary="npm error Missing script: \"typecheck\"" cmd="npm run typecheck" fault=environment'
    - a c1 gate_check kind=typecheck cmd="npm run typecheck" status=FAIL
    - a c2 tool_result tool=bash status=PASS output_summary="exit 0" cmd="git status"
    - a c3 tool_result tool=bash status=PASS output_summary="exit 0" cmd="npm run build"
    - a c3 gate_check kind=build cmd="npm run build" status=PASS
    - a c4 tool_result tool=bash status=PASS output_summary="exit 0" cmd="ls src"
    - a c5 tool_result tool=grep status=UNKNOWN output_summary="no matches" input=refundPolicy
    - a c6 tool_result tool=grep status=PASS output_summary=ok input=createServer
    - 'a c7 tool_result tool=read status=FAIL output_summary="File not found: src/a.ts" input=src/a.ts fault=environment'
    - a c8 tool_result tool=read status=PASS output_summary=ok input=src/billing.ts
  memories: []
  model: []
