about: With autoApprove set to confirmed, a lesson activates once its fix has worked in two root sessions.
settings:
  autoApprove: confirmed
steps:
  - shell: python manage.py migrate
    exit: 127
    output: |
      bash: line 1: python: command not found
  - shell: python3 manage.py migrate
  - session: helper
    parent: a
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
  - session: c
  - shell: python manage.py migrate
    exit: 127
    output: |
      bash: line 1: python: command not found
expect:
  evidence:
    - 'a c1 tool_result tool=bash status=FAIL output_summary="bash: line 1: python: command not found" cmd="python manage.py migrate" fault=environment'
    - a c2 tool_result tool=bash status=PASS output_summary="exit 0" cmd="python3 manage.py migrate"
    - a c2 t1_evidence from="python manage.py migrate" to="python3 manage.py migrate" evidence_refs=c1,c2 fix=command
    - 'helper c3 tool_result tool=bash status=FAIL output_summary="bash: line 1: python: command not found" cmd="python manage.py migrate" fault=environment'
    - helper c4 tool_result tool=bash status=PASS output_summary="exit 0" cmd="python3 manage.py migrate"
    - helper c4 t1_evidence from="python manage.py migrate" to="python3 manage.py migrate" evidence_refs=c3,c4 fix=command
    - 'b c5 tool_result tool=bash status=FAIL output_summary="bash: line 1: python: command not found" cmd="python manage.py migrate" fault=environment'
    - b c6 tool_result tool=bash status=PASS output_summary="exit 0" cmd="python3 manage.py migrate"
    - b c6 t1_evidence from="python manage.py migrate" to="python3 manage.py migrate" evidence_refs=c5,c6 fix=command
    - 'c c7 tool_result tool=bash status=FAIL output_summary="bash: line 1: python: command not found" cmd="python manage.py migrate" fault=environment'
    - c c7 hint_shown memory=id2
  memories:
    - 'id2 (active, auto) When `python manage.py migrate` fails with "bash: line 1: python: command not found", use `python3` instead of `python`.'
  model:
    - |-
      hint on c7 to c:
      <hardwon-hint>
      This error has been fixed here before.
      When `python manage.py migrate` fails with "bash: line 1: python: command not found", use `python3` instead of `python`.
      </hardwon-hint>
