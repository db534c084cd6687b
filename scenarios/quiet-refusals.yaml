about: A pack's text settles a refusal behind exit 0. A text that a client only fetched, and a probe, get no answer.
settings: { autoApprove: all }
steps:
  - facts: { package: "@shop/web", file: docs/guide.md }
  - { shell: gh pr diff 7 -- cart.go 2>&1 | head, output: &count "accepts at most 1 arg(s), received 2" }
  - { shell: gh pr diff 7 --stat 2>&1 | head, output: "unknown flag: --stat" }
  - { shell: pnpm --filter shop-web seed, output: No projects matched the filters in "/project" }
  - {
      shell: cat guide.md; echo done,
      output: "cat: guide.md: No such file or directory

        done",
    }
  - session: b
  - {
      shell: gh pr diff 7 | head,
      output: "diff --git a/log b/log

        unknown flag: --stat",
    }
  - { shell: gh pr diff 7 -- cart.go || git diff, output: *count }
expect:
  evidence:
    - a c1 tool_result tool=bash status=FAIL output_summary="accepts at most 1 arg(s), received 2" cmd="gh pr diff 7 -- cart.go 2>&1 | head" fault=code
    - a c1 hint_shown memory=gh-pr-diff-paths
    - 'a c2 tool_result tool=bash status=FAIL output_summary="unknown flag: --stat" cmd="gh pr diff 7 --stat 2>&1 | head" fault=environment'
    - a c2 hint_shown memory=gh-pr-diff-stat
    - a c3 tool_result tool=bash status=FAIL output_summary="No projects matched the filters in \".\"" cmd="pnpm --filter shop-web seed" fault=environment
    - a c3 hint_shown memory=package-misnamed
    - 'a c4 tool_result tool=bash status=FAIL output_summary="cat: guide.md: No such file or directory" cmd="cat guide.md; echo done" fault=environment'
    - a c4 hint_shown memory=path-elsewhere
    - b c5 tool_result tool=bash status=PASS output_summary="exit 0" cmd="gh pr diff 7 | head"
    - b c6 tool_result tool=bash status=PASS output_summary="exit 0" cmd="gh pr diff 7 -- cart.go || git diff"
  memories: []
  model:
    - |-
      hint on c1 to a:
      <hardwon-hint>
      This error has a known cause.
      `gh pr diff` takes no paths. For one file, use `gh api repos/{owner}/{repo}/pulls/NUMBER/files --paginate --jq '.[] | select(.filename == "PATH") | .patch'`, or `git diff BASE...HEAD -- PATH` if the branch is here.
      </hardwon-hint>
    - |-
      hint on c2 to a:
      <hardwon-hint>
      This error has a known cause.
      `gh pr diff` has no `--stat`. Use `--name-only` for the names, or `gh pr view NUMBER --json files` for the lines that each file gains and loses.
      </hardwon-hint>
    - |-
      hint on c3 to a:
      <hardwon-hint>
      This error has a known cause.
      There is no package `shop-web`; there is `@shop/web`.
      </hardwon-hint>
    - |-
      hint on c4 to a:
      <hardwon-hint>
      This error has a known cause.
      There is no `guide.md` here; there is `docs/guide.md`.
      </hardwon-hint>
