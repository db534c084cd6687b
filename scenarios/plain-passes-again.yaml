about: A lesson whose plain command passes again leaves the digest, and still answers its error.
steps:
  - shell: terraform validate
    exit: 127
    output: |
      bash: line 1: terraform: command not found
  - shell: mise exec -- terraform validate
  - person: approve
  - session: b
  - digest
  - shell: terraform validate
  - session: c
  - digest
  - shell: terraform validate
    exit: 127
    output: |
      bash: line 1: terraform: command not found
  - session: d
  - digest
expect:
  evidence:
    - 'a c1 tool_result tool=bash status=FAIL output_summary="bash: line 1: terraform: command not found" cmd="terraform validate" fault=environment'
    - a c2 tool_result tool=bash status=PASS output_summary="exit 0" cmd="mise exec -- terraform validate"
    - a c2 t1_evidence from="terraform validate" to="mise exec -- terraform validate" evidence_refs=c1,c2 fix=command
    - memory_change action=approve actor=person memory=id2
    - b c3 tool_result tool=bash status=PASS output_summary="exit 0" cmd="terraform validate"
    - 'c c4 tool_result tool=bash status=FAIL output_summary="bash: line 1: terraform: command not found" cmd="terraform validate" fault=environment'
    - c c4 hint_shown memory=id2
  memories:
    - 'id2 (active) When `terraform validate` fails with "bash: line 1: terraform: command not found", prefix it with `mise exec --`.'
  model:
    - |-
      digest to b:
      <hardwon-memory>
      Approved notes from earlier sessions in this project:
      - When `terraform validate` fails with "bash: line 1: terraform: command not found", prefix it with `mise exec --`.
      </hardwon-memory>
    - |-
      digest to c:
      <hardwon-memory>
      1 more: search them with memory_recall.
      </hardwon-memory>
    - |-
      hint on c4 to c:
      <hardwon-hint>
      This error has been fixed here before.
      When `terraform validate` fails with "bash: line 1: terraform: command not found", prefix it with `mise exec --`.
      </hardwon-hint>
    - |-
      digest to d:
      <hardwon-memory>
      Approved notes from earlier sessions in this project:
      - When `terraform validate` fails with "bash: line 1: terraform: command not found", prefix it with `mise exec --`.
      </hardwon-memory>
