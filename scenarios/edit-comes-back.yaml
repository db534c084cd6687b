about: A fix by editing is drafted only once its error has come back in another session. A subagent is not another session.
steps:
  - shell: cargo test
    exit: 101
    output: |
      error[E0004]: non-exhaustive patterns: `Event::Refund` not covered
       --> src/ledger.rs:41:11
      error: could not compile `shop` (lib test) due to 1 previous error
  - edit: codegen/events.toml
    patch: |
      +refund = "refund"
  - shell: cargo test
    output: |
      test result: ok. 8 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out
  - session: helper
    parent: a
  - shell: cargo test
    exit: 101
    output: |
      error[E0004]: non-exhaustive patterns: `Event::Refund` not covered
       --> src/ledger.rs:41:11
      error: could not compile `shop` (lib test) due to 1 previous error
  - edit: codegen/events.toml
    patch: |
      +refund = "refund"
  - shell: cargo test
    output: |
      test result: ok. 8 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out
  - session: b
  - shell: cargo test
    exit: 101
    output: |
      error[E0004]: non-exhaustive patterns: `Event::Refund` not covered
       --> src/ledger.rs:41:11
      error: could not compile `shop` (lib test) due to 1 previous error
  - edit: codegen/events.toml
    patch: |
      +refund = "refund"
  - shell: cargo test
    output: |
      test result: ok. 8 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out
expect:
  evidence:
    - 'a c1 tool_result tool=bash status=FAIL output_summary="non-exhaustive patterns: `Event::Refund` not covered" cmd="cargo test" fault=code'
    - a c1 gate_check kind=test cmd="cargo test" status=FAIL
    - a c2 tool_result tool=edit status=PASS output_summary="1 file" input=codegen/events.toml
    - a c3 tool_result tool=bash status=PASS output_summary="8 passed, 0 failed, 0 skipped" cmd="cargo test"
    - a c3 gate_check kind=test cmd="cargo test" status=PASS
    - a c3 t4_learning gate=test cmd="cargo test" from=FAIL to=PASS evidence_chain=c1,c2,c3 fix_ref=c2 fix=edit
    - 'helper c4 tool_result tool=bash status=FAIL output_summary="non-exhaustive patterns: `Event::Refund` not covered" cmd="cargo test" fault=code'
    - helper c4 gate_check kind=test cmd="cargo test" status=FAIL
    - helper c5 tool_result tool=edit status=PASS output_summary="1 file" input=codegen/events.toml
    - helper c6 tool_result tool=bash status=PASS output_summary="8 passed, 0 failed, 0 skipped" cmd="cargo test"
    - helper c6 gate_check kind=test cmd="cargo test" status=PASS
    - helper c6 t4_learning gate=test cmd="cargo test" from=FAIL to=PASS evidence_chain=c4,c5,c6 fix_ref=c5 fix=edit
    - 'b c7 tool_result tool=bash status=FAIL output_summary="non-exhaustive patterns: `Event::Refund` not covered" cmd="cargo test" fault=code'
    - b c7 gate_check kind=test cmd="cargo test" status=FAIL
    - b c8 tool_result tool=edit status=PASS output_summary="1 file" input=codegen/events.toml
    - b c9 tool_result tool=bash status=PASS output_summary="8 passed, 0 failed, 0 skipped" cmd="cargo test"
    - b c9 gate_check kind=test cmd="cargo test" status=PASS
    - b c9 t4_learning gate=test cmd="cargo test" from=FAIL to=PASS evidence_chain=c7,c8,c9 fix_ref=c8 fix=edit
  memories:
    - 'id2 (proposed) When `cargo test` fails with "non-exhaustive patterns: `Event::Refund` not covered", look at `codegen/events.toml`: editing there has fixed this more than once.'
  model: []
