about: The formatter lesson answers every formatting failure, whichever file it is in.
steps:
  - shell: npm run check
    exit: 1
    output: |
      Checking formatting...
      [warn] src/cart.ts
      [warn] Code style issues found in the above file. Run Prettier with --write to fix.
  - shell: npx prettier --write src/cart.ts
  - shell: npm run check
  - session: b
  - shell: npm run check
    exit: 1
    output: |
      Checking formatting...
      [warn] src/tax.ts
      [warn] Code style issues found in the above file. Run Prettier with --write to fix.
  - shell: npm run format
  - shell: npm run check
  - person: approve
  - session: c
  - shell: npm run check
    exit: 1
    output: |
      Checking formatting...
      [warn] src/user.ts
      [warn] Code style issues found in the above file. Run Prettier with --write to fix.
  - shell: npx prettier --write src/user.ts
  - shell: npm run check
expect:
  evidence:
    - a c1 tool_result tool=bash status=FAIL output_summary="src/cart.ts is not formatted (prettier)" cmd="npm run check" fault=code
    - a c1 gate_check kind=lint cmd="npm run check" status=FAIL
    - a c2 tool_result tool=bash status=PASS output_summary="exit 0" cmd="npx prettier --write src/cart.ts"
    - a c3 tool_result tool=bash status=PASS output_summary="exit 0" cmd="npm run check"
    - a c3 gate_check kind=lint cmd="npm run check" status=PASS
    - a c3 t1_evidence from="npm run check" to="npm run check" evidence_refs=c1,c2,c3 fix=command
    - a c3 t4_learning gate=lint cmd="npm run check" from=FAIL to=PASS evidence_chain=c1,c2,c3 fix_ref=c2 fix=command
    - b c4 tool_result tool=bash status=FAIL output_summary="src/tax.ts is not formatted (prettier)" cmd="npm run check" fault=code
    - b c4 gate_check kind=lint cmd="npm run check" status=FAIL
    - b c5 tool_result tool=bash status=PASS output_summary="exit 0" cmd="npm run format"
    - b c6 tool_result tool=bash status=PASS output_summary="exit 0" cmd="npm run check"
    - b c6 gate_check kind=lint cmd="npm run check" status=PASS
    - b c6 t1_evidence from="npm run check" to="npm run check" evidence_refs=c4,c5,c6 fix=command
    - b c6 t4_learning gate=lint cmd="npm run check" from=FAIL to=PASS evidence_chain=c4,c5,c6 fix_ref=c5 fix=command
    - memory_change action=approve actor=person memory=id2
    - c c7 tool_result tool=bash status=FAIL output_summary="src/user.ts is not formatted (prettier)" cmd="npm run check" fault=code
    - c c7 gate_check kind=lint cmd="npm run check" status=FAIL
    - c c7 hint_shown memory=id2
    - c c8 tool_result tool=bash status=PASS output_summary="exit 0" cmd="npx prettier --write src/user.ts"
    - c c9 tool_result tool=bash status=PASS output_summary="exit 0" cmd="npm run check"
    - c c9 gate_check kind=lint cmd="npm run check" status=PASS
    - c c9 t1_evidence from="npm run check" to="npm run check" evidence_refs=c7,c8,c9 fix=command
    - c c9 t4_learning gate=lint cmd="npm run check" from=FAIL to=PASS evidence_chain=c7,c8,c9 fix_ref=c8 fix=command
    - c c9 hint_outcome memory=id2 result=worked
  memories:
    - id2 (active) When `npm run check` fails on formatting, run the formatter first (`npx prettier --write <files>`).
  model:
    - |-
      hint on c7 to c:
      <hardwon-hint>
      This error has been fixed here before.
      When `npm run check` fails on formatting, run the formatter first (`npx prettier --write <files>`).
      </hardwon-hint>
