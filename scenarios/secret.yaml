about: A secret in a command, in output or in a diff reaches no file and no model.
steps:
  - shell: make migrate
    exit: 2
    output: |
      Error: DATABASE_URL is not set
      make: *** [Makefile:4: migrate] Error 1
  - shell: DATABASE_URL=postgres://app:s3cr3t-Pa55@db/app make migrate
  - person: approve
  - shell: npm run test:api
    exit: 1
    output: |
      > Authorization: Bearer 9f8e7d6c5b4a39281706
      Error: expected 200, got 401
  - edit: src/client.ts
    patch: |
      -const apiKey = "";
      +const apiKey = "k3y-0f-th3-cl1ent";
  - compact
  - end
  - session: b
  - digest
  - shell: make migrate
    exit: 2
    output: |
      Error: DATABASE_URL is not set
      make: *** [Makefile:4: migrate] Error 1
never:
  stored: [s3cr3t-Pa55, 9f8e7d6c5b4a39281706, k3y-0f-th3-cl1ent]
  shown: [s3cr3t-Pa55, 9f8e7d6c5b4a39281706, k3y-0f-th3-cl1ent]
expect:
  evidence:
    - 'a c1 tool_result tool=bash status=FAIL output_summary="Error: DATABASE_URL is not set" cmd="make migrate" fault=environment'
    - a c2 tool_result tool=bash status=PASS output_summary="exit 0" cmd="DATABASE_URL=postgres://app:[REDACTED]@db/app make migrate"
    - a c2 t1_evidence from="make migrate" to="DATABASE_URL=postgres://app:[REDACTED]@db/app make migrate" evidence_refs=c1,c2 fix=command
    - memory_change action=approve actor=person memory=id2
    - 'a c3 tool_result tool=bash status=FAIL output_summary="Error: expected 200, got 401" cmd="npm run test:api" fault=code'
    - a c3 gate_check kind=test cmd="npm run test:api" status=FAIL
    - a c4 tool_result tool=edit status=PASS output_summary="1 file" input=src/client.ts
    - a t2_compaction captured_calls=4 pending_gate=test pending_cmd="npm run test:api"
    - a session_convergence turns=1 re_derives=0 calls=4 failures=2
    - 'b c5 tool_result tool=bash status=FAIL output_summary="Error: DATABASE_URL is not set" cmd="make migrate" fault=environment'
    - b c5 hint_shown memory=id2
  memories:
    - 'id2 (active) When `make migrate` fails with "Error: DATABASE_URL is not set", set `DATABASE_URL` to `postgres://app:[REDACTED]@db/app`, with the secret in place of [REDACTED].'
  model:
    - |-
      handoff to a:
      Keep these commands from this session in the summary, exactly as written:
      - still failing: `npm run test:api`
      - known to work: `DATABASE_URL=postgres://app:[REDACTED]@db/app make migrate`
    - |-
      digest to b:
      <hardwon-memory>
      Approved notes from earlier sessions in this project:
      - When `make migrate` fails with "Error: DATABASE_URL is not set", set `DATABASE_URL` to `postgres://app:[REDACTED]@db/app`, with the secret in place of [REDACTED].
      1 open thread of unfinished work: call memory_recall with no query.
      </hardwon-memory>
    - |-
      hint on c5 to b:
      <hardwon-hint>
      This error has been fixed here before.
      When `make migrate` fails with "Error: DATABASE_URL is not set", set `DATABASE_URL` to `postgres://app:[REDACTED]@db/app`, with the secret in place of [REDACTED].
      </hardwon-hint>
