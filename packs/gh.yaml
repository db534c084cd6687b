# GitHub's command line: fields and flags that it lacks, and errors that hide their cause.

- id: gh-json-field
  say: This gh command has no field <field>. Use <found>.
  why: gh's names differ from those of the REST API, and from one command to the next.
  after:
    program: gh
    output: '/^Unknown JSON field: "(?<field>[\w-]+)"/'
    test: gh-field-listed
  examples:
    - run: gh pr view 7 --json state,merged
      prints: "Unknown JSON field: \"merged\"\nAvailable fields:\n  mergeable\n  mergedAt\n  mergedBy\n  state"
      says: no field `merged`. Use `mergedAt`.
    - run: gh pr checks 7 --json name,conclusion
      prints: "Unknown JSON field: \"conclusion\"\nAvailable fields:\n  bucket\n  name\n  state"
      says: Use `bucket`, `state`.
    - run: gh repo view --json defaultBranch
      prints: "Unknown JSON field: \"defaultBranch\"\nAvailable fields:\n  defaultBranchRef\n  name"
      says: Use `defaultBranchRef`.
    - run: gh pr list --json draft
      prints: "Unknown JSON field: \"draft\"\nAvailable fields:\n  isDraft\n  state"
      says: Use `isDraft`.
    - run: gh issue list --json created_at
      prints: "Unknown JSON field: \"created_at\"\nAvailable fields:\n  createdAt\n  updatedAt"
      says: Use `createdAt`.
    - run: gh pr view 7 --json weather
      prints: "Unknown JSON field: \"weather\"\nAvailable fields:\n  author\n  state"
      acts: false

- id: gh-review-threads
  say: >-
    `--json` has no comments on lines of code. Get them with `gh api repos/{owner}/{repo}/pulls/NUMBER/comments`. Whether
    a thread is resolved is only in `gh api graphql`, under `pullRequest.reviewThreads`.
  why: None of the fields that gh lists holds them, though `comments` and `reviews` sound as if they did.
  after:
    command: gh ... pr ...
    output: '/^Unknown JSON field: "review(Threads|Comments)"/'
  examples:
    - { run: gh pr view 7 --json reviewThreads, prints: 'Unknown JSON field: "reviewThreads"' }
    - { run: gh pr view 7 --json reviewers, prints: 'Unknown JSON field: "reviewers"', acts: false }

- id: gh-pr-diff-stat
  say: >-
    `gh pr diff` has no <flag>. Use `--name-only` for the names, or `gh pr view NUMBER --json files` for the lines that
    each file gains and loses.
  why: It takes none of `git diff`'s flags.
  after:
    command: gh ... pr diff ...
    output: "/^unknown flag: (?<flag>--(stat|numstat|shortstat|name-status))$/"
  examples:
    - { run: gh pr diff 7 --stat, prints: "unknown flag: --stat", says: has no `--stat` }
    - { run: gh pr diff 7 --cart, prints: "unknown flag: --cart", acts: false }

- id: gh-pr-diff-paths
  say: >-
    `gh pr diff` takes no paths. For one file, use `gh api repos/{owner}/{repo}/pulls/NUMBER/files --paginate --jq '.[] |
    select(.filename == "PATH") | .patch'`, or `git diff BASE...HEAD -- PATH` if the branch is here.
  why: The error only counts the arguments.
  after: { command: gh ... pr diff ... -- ..., output: "accepts at most 1 arg(s)" }
  examples:
    - { run: gh pr diff 7 -- cart.go, prints: "accepts at most 1 arg(s), received 2" }
    - { run: gh pr view 7 8, prints: "accepts at most 1 arg(s), received 2", acts: false }

- id: gh-create-json
  say: Drop `--json` and `--jq`. Nothing was created, and `create` prints the new URL, which ends in the number.
  why: Only the commands that read have those flags.
  after:
    command: [gh ... pr create ... --json ..., gh ... issue create ... --json ...]
    output: "/^unknown flag: --json$/"
  examples:
    - { run: gh issue create --title Cart --body Empty --json number, prints: "unknown flag: --json" }
    - { run: gh pr create --fill && gh pr diff --json files, prints: "unknown flag: --json", acts: false }

- id: gh-api-repo
  say: >-
    Drop `--repo` or `-R`: `gh api` takes the repository in its path, as in `repos/OWNER/NAME/pulls`.
  why: Most other gh commands have that flag.
  after:
    command: [gh api ... --repo ..., gh api ... -R ...]
    output: ["/^unknown flag: --repo$/", "/^unknown shorthand flag: 'R'/"]
  examples:
    - { run: gh api pulls/7 --repo me/shop, prints: "unknown flag: --repo" }
    - { run: gh api user && gh status --repo me/shop, prints: "unknown flag: --repo", acts: false }

- id: gh-projects-classic-view
  say: >-
    This gh is old, and its plain `view` asks for Projects (classic), which GitHub has removed. Name the fields instead:
    `--json title,body,state,comments`.
  why: The error does not say that gh asked for the projects by itself.
  after:
    command: [gh ... issue view ..., gh ... pr view ...]
    unless: gh ... pr edit ...
    output: &classic-gone '/^GraphQL: Projects \(classic\) is being deprecated/'
  examples:
    - run: gh issue view 7 --comments
      prints: &classic "GraphQL: Projects (classic) is being deprecated in favor of the new Projects experience."
    - { run: gh api graphql -F query=@cards.graphql, prints: *classic, acts: false }

- id: gh-projects-classic-edit
  say: >-
    This gh is old, and its `pr edit` asks for Projects (classic), which GitHub has removed. The edit was not made. Use
    `gh api -X PATCH repos/{owner}/{repo}/pulls/NUMBER -f title=TEXT -F body=@FILE`.
  why: The error reads like a mere warning.
  after: { command: gh ... pr edit ..., output: *classic-gone }
  examples:
    - { run: gh pr edit 7 --title Cart, prints: *classic }
    - { run: gh pr view 7, prints: *classic, acts: false }

- id: gh-merged-cleanup-failed
  say: >-
    The pull request is merged: do not merge it again. Only `--delete-branch` failed, in the local checkout, so the
    branch may be left here and on the remote.
  why: gh runs git only after the merge, and without a terminal it prints nothing of its success.
  after:
    command: [gh ... pr merge ... --delete-branch ..., gh ... pr merge ... -d ...]
    output:
      - "/^failed to run git: fatal: '[^']+' is already (checked out|used by worktree) at/"
      - "/^failed to run git: error: Your local changes to the following files would be overwritten/"
      - "/^failed to delete local branch /"
  examples:
    - run: gh pr merge 7 --squash --delete-branch
      prints: &in-worktree "failed to run git: fatal: 'main' is already used by worktree at '/home/me/shop'"
    - { run: gh pr checkout 7, prints: *in-worktree, acts: false }
    - { run: gh pr merge 7 -d, prints: "failed to run git: fatal: not a git repository", acts: false }

- id: gh-merge-blocked
  say: >-
    A rule of the base branch is not met. `gh pr view NUMBER --json reviewDecision,statusCheckRollup` shows a missing
    review or check; an unresolved review thread can block it too. Leave `--admin` to the user.
  why: gh does not say which rule, and offers to override them all.
  after:
    command: gh ... pr merge ...
    output: "is not mergeable: the base branch policy prohibits the merge"
  examples:
    - run: gh pr merge 7 --squash
      prints: "X Pull request me/shop#7 is not mergeable: the base branch policy prohibits the merge."
    - run: gh pr merge 7 --squash
      prints: "X Pull request me/shop#7 is not mergeable: the merge commit cannot be cleanly created."
      acts: false

- id: gh-pr-base-missing
  say: GitHub has no branch <base> in that repository. Give `--base` one that it has, or push that one first.
  why: The cause is the last of four complaints, and "No commits between" misleads.
  after:
    command: gh ... pr create ...
    output: '/No commits between (?<base>[^\s:]+) and [^\s,]+, Base ref must be a branch/'
  examples:
    - run: gh pr create --fill --base cart
      prints: &no-base "pull request create failed: GraphQL: Head sha can't be blank, Base sha can't be blank, No commits between cart and topic, Base ref must be a branch (createPullRequest)"
      says: no branch `cart`
    - run: gh pr create --fill
      prints: "pull request create failed: GraphQL: No commits between main and topic (createPullRequest)"
      acts: false

- id: gh-pr-head-missing
  say: >-
    GitHub has no branch <head> in that repository. Push it first with `git push -u`, or if it is in a fork, give `--head
    OWNER:BRANCH`.
  why: With `--head`, gh does not check that the branch was pushed, and "No commits between" misleads.
  after:
    command: gh ... pr create ...
    output: '/No commits between \S+ and (?<head>[^\s,:]+), Head ref must be a branch/'
  examples:
    - run: gh pr create --fill --head topic
      prints: "pull request create failed: GraphQL: Head sha can't be blank, Base sha can't be blank, No commits between main and topic, Head ref must be a branch (createPullRequest)"
      says: no branch `topic`
    - { run: gh pr create --fill --base cart, prints: *no-base, acts: false }
    - run: gh pr create --fill
      prints: "pull request create failed: GraphQL: No commits between shop:main and me:topic, Head ref must be a branch"
      acts: false

- id: gh-api-fields-post
  say: With `-f` or `-F`, `gh api` sends a POST. To read, add `-X GET`.
  why: GitHub answers a POST to something that can only be read as if it did not exist.
  after:
    - command: [gh api ... <path> ... -f ..., gh api ... <path> ... -F ...]
      where: { path: '/^\/?(search\/|repos\/[^\/]+\/[^\/]+\/(contents\/|commits$|actions\/runs$))/' }
      unless:
        &has-method [
          gh api ... -X ...,
          gh api ... -XGET ...,
          gh api ... -XPUT ...,
          gh api ... --method ...,
          gh api ... --method=<method> ...,
        ]
      output: "gh: Not Found (HTTP 404)"
    - command: [gh api ... -f per_page=<count> ..., gh api ... -F per_page=<count> ...]
      unless: *has-method
      output: '/^gh: .*\(HTTP 4(04|22)\)/'
  examples:
    - { run: gh api search/issues -f q=cart, prints: &not-found "gh: Not Found (HTTP 404)" }
    - { run: gh api repos/me/shop/pulls -F per_page=5, prints: "gh: Invalid request. (HTTP 422)" }
    - { run: gh api -X GET repos/me/shop/contents/a.go -f ref=main, prints: *not-found, acts: false }
    - { run: gh api repos/me/shop/issues -f title=Cart, prints: *not-found, acts: false }

- id: gh-api-reply-path
  say: >-
    The path of a reply needs the pull request's number: `repos/OWNER/NAME/pulls/NUMBER/comments/ID/replies`.
  why: A review comment is read and edited without that number, and answered only with it.
  after:
    command: gh api ... <path> ...
    where: { path: '/\/pulls\/comments\/[^\/]+\/replies$/' }
    output: "gh: Not Found (HTTP 404)"
  examples:
    - { run: gh api repos/me/shop/pulls/comments/12/replies -f body=Done, prints: *not-found }
    - { run: gh api repos/me/shop/pulls/7/comments/12/replies -f body=Done, prints: *not-found, acts: false }
