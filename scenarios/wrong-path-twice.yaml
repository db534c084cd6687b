about: A wrong path that two sessions take is a lesson, and its hint comes on the thrown error.
steps:
  - read: docs/api.md
    error: "File not found: /project/docs/api.md"
  - read: website/docs/api.md
  - session: b
  - read: docs/api.md
    error: "File not found: /project/docs/api.md"
  - read: website/docs/api.md
  - person: approve
  - session: c
  - read: docs/api.md
    error: "File not found: /project/docs/api.md"
  - read: website/docs/api.md
expect:
  evidence:
    - 'a c1 tool_result tool=read status=FAIL output_summary="File not found: docs/api.md" input=docs/api.md fault=environment'
    - a c2 tool_result tool=read status=PASS output_summary=ok input=website/docs/api.md
    - a c2 t1_evidence from=docs/api.md to=website/docs/api.md evidence_refs=c1,c2 fix=command
    - 'b c3 tool_result tool=read status=FAIL output_summary="File not found: docs/api.md" input=docs/api.md fault=environment'
    - b c4 tool_result tool=read status=PASS output_summary=ok input=website/docs/api.md
    - b c4 t1_evidence from=docs/api.md to=website/docs/api.md evidence_refs=c3,c4 fix=command
    - memory_change action=approve actor=person memory=id2
    - 'c c5 tool_result tool=read status=FAIL output_summary="File not found: docs/api.md" input=docs/api.md fault=environment'
    - c c5 hint_shown memory=id2
    - c c6 tool_result tool=read status=PASS output_summary=ok input=website/docs/api.md
    - c c6 t1_evidence from=docs/api.md to=website/docs/api.md evidence_refs=c5,c6 fix=command
    - c c6 hint_outcome memory=id2 result=worked
  memories:
    - 'id2 (active) When read of `docs/api.md` fails with "File not found: docs/api.md", use `website/docs/api.md` instead of `docs/api.md`.'
  model:
    - |-
      hint on c5 to c:
      <hardwon-hint>
      This error has been fixed here before.
      When read of `docs/api.md` fails with "File not found: docs/api.md", use `website/docs/api.md` instead of `docs/api.md`.
      </hardwon-hint>
