about: What the agent writes is checked, and is only ever a proposal.
steps:
  - tool: memory_remember
    args: { type: pattern, scope: api, content: "Each handler parses, authorises, and calls one service" }
  - read: README.md
  - tool: memory_remember
    args: { type: pattern, scope: api, content: "Each handler parses, authorises, and calls one service" }
  - tool: memory_remember
    args: { type: pattern, scope: api, content: "each handler parses, authorises, and calls one service." }
  - tool: memory_remember
    args: { type: pattern, scope: api, content: "Each handler parses, authorises, and calls exactly one service" }
  - tool: memory_remember
    args: { type: learning, scope: api, content: Routes are listed in src/routes/table.ts }
  - tool: memory_recall
    args: { query: handler }
expect:
  evidence:
    - a write_check check=files outcome=pass
    - a write_check check=refused outcome=pass
    - a write_check check=duplicate outcome=pass
    - a write_check check=grounded outcome=fail
    - a c1 tool_result tool=read status=PASS output_summary=ok input=README.md
    - a write_check check=files outcome=pass
    - a write_check check=refused outcome=pass
    - a write_check check=duplicate outcome=pass
    - a write_check check=grounded outcome=pass
    - a memory_change action=propose actor=agent memory=id2
    - a write_check check=files outcome=pass
    - a write_check check=refused outcome=pass
    - a write_check check=duplicate outcome=same memory=id2
    - a write_check check=grounded outcome=pass
    - a write_check check=files outcome=pass
    - a write_check check=refused outcome=pass
    - a write_check check=duplicate outcome=near memory=id2
    - a write_check check=grounded outcome=pass
    - a memory_change action=propose actor=agent memory=id4
    - a write_check check=files outcome=fail
    - a write_check check=refused outcome=pass
    - a write_check check=duplicate outcome=pass
    - a write_check check=grounded outcome=pass
  memories:
    - id2 (proposed) Each handler parses, authorises, and calls one service
    - id4 (proposed) Each handler parses, authorises, and calls exactly one service
  model:
    - |-
      memory_remember to a:
      Not stored: it is a claim about the code, and this session has not read, searched, edited or run anything yet.
    - |-
      memory_remember to a:
      Proposed as id2. It is a proposal: nothing changes until the user approves it.
      Checks: its files exist; it was not turned down before; it is new; this session has looked at the code.
    - |-
      memory_remember to a:
      Not stored: it is a duplicate of id2, which is already proposed.
    - |-
      memory_remember to a:
      Proposed as id4. It is a proposal: nothing changes until the user approves it.
      Checks: its files exist; it was not turned down before; it is close to id2, so the reviewer sees both; this session has looked at the code.
    - |-
      memory_remember to a:
      Not stored: it cites src/routes/table.ts, which does not exist in this project.
    - |-
      memory_recall to a:
      Nothing matches. With no query, memory_recall lists the scopes.
