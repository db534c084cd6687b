about: A digest stays the same through a session, except that what a person withdraws leaves at once.
steps:
  - { person: add, type: preference, scope: tooling, content: "Use pnpm, never npm" }
  - { person: add, type: decision, scope: auth, content: "Sessions live in signed cookies, not in Redis" }
  - digest
  - { person: add, type: context, scope: deploy, content: Staging deploys on every merge }
  - digest
  - { person: block, about: signed cookies }
  - digest
  - compact
  - digest
expect:
  evidence:
    - memory_change action=add actor=person memory=id2
    - memory_change action=add actor=person memory=id4
    - memory_change action=add actor=person memory=id6
    - memory_change action=block actor=person memory=id4
    - a t2_compaction captured_calls=0
  memories:
    - id2 (active) Use pnpm, never npm
    - id4 (blocked) Sessions live in signed cookies, not in Redis
    - id6 (active) Staging deploys on every merge
  model:
    - |-
      digest to a:
      <hardwon-memory>
      Approved notes from earlier sessions in this project:
      - Use pnpm, never npm
      - Sessions live in signed cookies, not in Redis
      </hardwon-memory>
    - |-
      digest to a:
      <hardwon-memory>
      Approved notes from earlier sessions in this project:
      - Use pnpm, never npm
      - Sessions live in signed cookies, not in Redis
      </hardwon-memory>
    - |-
      digest to a:
      <hardwon-memory>
      Approved notes from earlier sessions in this project:
      - Use pnpm, never npm
      </hardwon-memory>
    - |-
      digest to a:
      <hardwon-memory>
      Approved notes from earlier sessions in this project:
      - Use pnpm, never npm
      - Staging deploys on every merge
      </hardwon-memory>
