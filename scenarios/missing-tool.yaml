about: When a tool was missing once, the lesson holds the fix and never says that the tool is broken.
steps:
  - shell: npm run lint
    exit: 127
    output: |
      sh: 1: eslint: not found
  - shell: cat package.json
  - shell: npm ci
  - shell: npm run lint
  - person: approve
  - session: b
  - digest
never:
  shown: [broken]
expect:
  evidence:
    - 'a c1 tool_result tool=bash status=FAIL output_summary="sh: 1: eslint: not found" cmd="npm run lint" fault=environment'
    - a c1 gate_check kind=lint cmd="npm run lint" status=FAIL
    - a c2 tool_result tool=bash status=PASS output_summary="exit 0" cmd="cat package.json"
    - a c3 tool_result tool=bash status=PASS output_summary="exit 0" cmd="npm ci"
    - a c4 tool_result tool=bash status=PASS output_summary="exit 0" cmd="npm run lint"
    - a c4 gate_check kind=lint cmd="npm run lint" status=PASS
    - a c4 t1_evidence from="npm run lint" to="npm run lint" evidence_refs=c1,c3,c4 fix=command
    - a c4 t4_learning gate=lint cmd="npm run lint" from=FAIL to=PASS evidence_chain=c1,c3,c4 fix_ref=c3 fix=command
    - memory_change action=approve actor=person memory=id2
  memories:
    - 'id2 (active) When `npm run lint` fails with "sh: 1: eslint: not found", run `npm ci` first.'
  model:
    - |-
      digest to b:
      <hardwon-memory>
      Approved notes from earlier sessions in this project:
      - When `npm run lint` fails with "sh: 1: eslint: not found", run `npm ci` first.
      </hardwon-memory>
