about: A rewrite acts while its fact holds. What a scenario states comes before what its calls showed, and outlasts a restart.
steps:
  - shell: ./deploy.sh
    exit: 1
    output: "Error: STAGE is not set"
  - shell: STAGE=dev ./deploy.sh
  - person: approve
    as: rewrite
  - session: b
  - facts: { variable: STAGE }
  - shell: ./deploy.sh
  - facts: { not: { variable: STAGE } }
  - restart
  - shell: ./deploy.sh
expect:
  evidence:
    - 'a c1 tool_result tool=bash status=FAIL output_summary="Error: STAGE is not set" cmd=./deploy.sh fault=code'
    - a c2 tool_result tool=bash status=PASS output_summary="exit 0" cmd="STAGE=dev ./deploy.sh"
    - a c2 t1_evidence from=./deploy.sh to="STAGE=dev ./deploy.sh" evidence_refs=c1,c2 fix=command
    - memory_change action=approve actor=person memory=id2
    - b c3 tool_result tool=bash status=PASS output_summary="exit 0" cmd=./deploy.sh
    - b c4 call_rewritten memory=id2 cmd=./deploy.sh to="STAGE=dev ./deploy.sh"
    - b c4 tool_result tool=bash status=PASS output_summary="exit 0" cmd="STAGE=dev ./deploy.sh" rewritten=true
  memories:
    - 'id2 (active) When `./deploy.sh` fails with "Error: STAGE is not set", prefix it with `STAGE=dev`.'
  model:
    - |-
      rewrite on c4 to b:
      <hardwon-hint>This ran as `STAGE=dev ./deploy.sh`, by an approved lesson: When `./deploy.sh` fails with "Error: STAGE is not set", prefix it with `STAGE=dev`. To run a line unchanged, end it with `# as typed`.</hardwon-hint>
