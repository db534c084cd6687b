about: A repeat strengthens a draft and adds none, and a rejected lesson is not proposed again.
steps:
  - shell: python manage.py migrate
    exit: 127
    output: |
      bash: line 1: python: command not found
  - shell: python3 manage.py migrate
  - session: b
  - shell: python manage.py migrate
    exit: 127
    output: |
      bash: line 1: python: command not found
  - shell: python3 manage.py migrate
  - person: reject
  - session: c
  - shell: python manage.py migrate
    exit: 127
    output: |
      bash: line 1: python: command not found
  - shell: python3 manage.py migrate
expect:
  evidence:
    - 'a c1 tool_result tool=bash status=FAIL output_summary="bash: line 1: python: command not found" cmd="python manage.py migrate" fault=environment'
    - a c2 tool_result tool=bash status=PASS output_summary="exit 0" cmd="python3 manage.py migrate"
    - a c2 t1_evidence from="python manage.py migrate" to="python3 manage.py migrate" evidence_refs=c1,c2 fix=command
    - 'b c3 tool_result tool=bash status=FAIL output_summary="bash: line 1: python: command not found" cmd="python manage.py migrate" fault=environment'
    - b c4 tool_result tool=bash status=PASS output_summary="exit 0" cmd="python3 manage.py migrate"
    - b c4 t1_evidence from="python manage.py migrate" to="python3 manage.py migrate" evidence_refs=c3,c4 fix=command
    - memory_change action=reject actor=person memory=id2
    - 'c c5 tool_result tool=bash status=FAIL output_summary="bash: line 1: python: command not found" cmd="python manage.py migrate" fault=environment'
    - c c6 tool_result tool=bash status=PASS output_summary="exit 0" cmd="python3 manage.py migrate"
    - c c6 t1_evidence from="python manage.py migrate" to="python3 manage.py migrate" evidence_refs=c5,c6 fix=command
  memories:
    - 'id2 (rejected) When `python manage.py migrate` fails with "bash: line 1: python: command not found", use `python3` instead of `python`.'
  model: []
