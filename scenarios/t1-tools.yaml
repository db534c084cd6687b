about: A retry is seen for a wrong path, a search that missed and an edit that did not apply. None of them is a lesson the first time.
steps:
  - read: src/config.ts
    error: "File not found: /project/src/config.ts"
  - read: src/server/config.ts
  - search: parseConfigFile
    missed: true
  - search: parseConfig
  - edit: src/server/config.ts
    error: Could not find oldString in the file.
  - edit: src/server/config.ts
expect:
  evidence:
    - 'a c1 tool_result tool=read status=FAIL output_summary="File not found: src/config.ts" input=src/config.ts fault=environment'
    - a c2 tool_result tool=read status=PASS output_summary=ok input=src/server/config.ts
    - a c2 t1_evidence from=src/config.ts to=src/server/config.ts evidence_refs=c1,c2 fix=command
    - a c3 tool_result tool=grep status=UNKNOWN output_summary="no matches" input=parseConfigFile
    - a c4 tool_result tool=grep status=PASS output_summary=ok input=parseConfig
    - a c4 t1_evidence from=parseConfigFile to=parseConfig evidence_refs=c3,c4 fix=command
    - a c5 tool_result tool=edit status=FAIL output_summary="Could not find oldString in the file." input=src/server/config.ts fault=code
    - a c6 tool_result tool=edit status=PASS output_summary="1 file" input=src/server/config.ts
    - a c6 t1_evidence from=src/server/config.ts to=src/server/config.ts evidence_refs=c5,c6 fix=edit
  memories: []
  model: []
