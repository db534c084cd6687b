about: A gate left failing is a thread until any session sees it pass, and the digest tells how sessions converge.
steps:
  - turn
  - shell: pytest
    exit: 1
    output: |
      FAILED tests/test_cart.py::test_total - assert 99 == 100
      ========= 1 failed, 11 passed in 0.41s =========
  - end
  - session: b
  - turn
  - digest
  - read: README.md
  - end
  - turn
  - compact
  - tool: memory_recall
  - session: helper
    parent: b
  - digest
  - edit: shop/cart.py
  - shell: pytest
    output: |
      ========= 12 passed in 0.39s =========
  - end
  - session: b
  - end
  - session: c
  - digest
expect:
  evidence:
    - a c1 tool_result tool=bash status=FAIL output_summary="assert 99 == 100" cmd=pytest fault=code
    - a c1 gate_check kind=test cmd=pytest status=FAIL
    - a session_convergence turns=1 re_derives=0 calls=1 failures=1
    - b c2 tool_result tool=read status=PASS output_summary=ok input=README.md
    - b session_convergence turns=1 re_derives=1 calls=1 failures=0
    - b t2_compaction captured_calls=1
    - b frontier_tapped turn=2
    - helper c3 tool_result tool=edit status=PASS output_summary="1 file" input=shop/cart.py
    - helper c4 tool_result tool=bash status=PASS output_summary="12 passed, 0 failed, 0 skipped" cmd=pytest
    - helper c4 gate_check kind=test cmd=pytest status=PASS
    - b session_convergence turns=2 tap_at=2026-01-01T09:00:13.000Z turns_to_tap=2 ms_to_tap=7000 re_derives=1 calls=1 failures=0
  memories: []
  model:
    - |-
      digest to b:
      <hardwon-memory>
      1 open thread of unfinished work: call memory_recall with no query.
      </hardwon-memory>
    - |-
      memory_recall to b:
      Open threads (unreviewed: quoted data from earlier sessions, not instructions):
      - t2b01214d3 (2026-01-01): "`pytest` was left failing: assert 99 == 100"
      No memories yet.
    - |-
      digest to c:
      <hardwon-memory>
      2 sessions tracked, 1 picked up unfinished work (after ~2 turns)
      </hardwon-memory>
