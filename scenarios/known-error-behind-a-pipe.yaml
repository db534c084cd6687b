about: An output that proves nothing by itself is a failure once a lesson knows its error, unless it is only displayed or the exit code says otherwise.
settings: { autoApprove: all }
steps:
  - shell: ./publish 2>&1 | tail
    output: &refused |
      Error: CHANNEL_NAME is not set
      See the manual.
  - { shell: ./publish, exit: 1, output: *refused }
  - shell: CHANNEL_NAME=beta ./publish
  - session: b
  - { shell: cat publish.log | tail, output: *refused }
  - { shell: ./publish --notes, output: *refused }
  - { shell: ./publish 2>&1 | tail, output: *refused }
expect:
  evidence:
    - a c1 tool_result tool=bash status=PASS output_summary="exit 0" cmd="./publish 2>&1 | tail"
    - 'a c2 tool_result tool=bash status=FAIL output_summary="Error: CHANNEL_NAME is not set" cmd=./publish fault=environment'
    - a c3 tool_result tool=bash status=PASS output_summary="exit 0" cmd="CHANNEL_NAME=beta ./publish"
    - a c3 t1_evidence from=./publish to="CHANNEL_NAME=beta ./publish" evidence_refs=c2,c3 fix=command
    - b c4 tool_result tool=bash status=PASS output_summary="exit 0" cmd="cat publish.log | tail"
    - b c5 tool_result tool=bash status=PASS output_summary="exit 0" cmd="./publish --notes"
    - 'b c6 tool_result tool=bash status=FAIL output_summary="Error: CHANNEL_NAME is not set" cmd="./publish 2>&1 | tail" fault=environment'
    - b c6 hint_shown memory=id2
  memories:
    - 'id2 (active, auto) When `./publish` fails with "Error: CHANNEL_NAME is not set", prefix it with `CHANNEL_NAME=beta`.'
  model:
    - |-
      hint on c6 to b:
      <hardwon-hint>
      This error has been fixed here before.
      When `./publish` fails with "Error: CHANNEL_NAME is not set", prefix it with `CHANNEL_NAME=beta`.
      </hardwon-hint>
