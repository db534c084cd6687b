about: A fault of the environment stays open across edits and other commands, and its fix may sit inside a longer command.
steps:
  - shell: go test ./...
    exit: 1
    output: |
      go: go.mod requires go >= 1.24 (running go 1.22.1; GOTOOLCHAIN=local)
  - edit: cmd/main.go
  - shell: git status
  - shell: go version
  - edit: README.md
  - shell: git diff --stat && export GOTOOLCHAIN=auto && go version && go test ./... && git status
    output: |
      ok  	example.com/shop	0.31s
expect:
  evidence:
    - 'a c1 tool_result tool=bash status=FAIL output_summary="go: go.mod requires go >= 1.24 (running go 1.22.1; GOTOOLCHAIN=local)" cmd="go test ./..." fault=environment'
    - a c1 gate_check kind=test cmd="go test ./..." status=FAIL
    - a c2 tool_result tool=edit status=PASS output_summary="1 file" input=cmd/main.go
    - a c3 tool_result tool=bash status=PASS output_summary="exit 0" cmd="git status"
    - a c4 tool_result tool=bash status=PASS output_summary="exit 0" cmd="go version"
    - a c5 tool_result tool=edit status=PASS output_summary="1 file" input=README.md
    - a c6 tool_result tool=bash status=PASS output_summary="exit 0" cmd="git diff --stat && export GOTOOLCHAIN=auto && go version && go test ./... && git status"
    - a c6 gate_check kind=test cmd="go test ./..." status=PASS
    - a c6 t1_evidence from="go test ./..." to="git diff --stat && export GOTOOLCHAIN=auto && go version && go test ./... && git status" evidence_refs=c1,c6 fix=command
    - a c6 t4_learning gate=test cmd="go test ./..." from=FAIL to=PASS evidence_chain=c1,c2,c5,c6 fix_ref=c6 fix=command
  memories:
    - 'id2 (proposed) When `go test` fails with "go: go.mod requires go >= 1.24 (running go 1.22.1; GOTOOLCHAIN=local)", prefix it with `export GOTOOLCHAIN=auto &&`.'
  model: []
