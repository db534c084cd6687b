# Git without a terminal and beside other git commands, its branches and tags, and flags that it lacks.

- id: git-editor
  say: &editor-say >-
    When git hangs in an editor or cannot start one, give it no reason to: prefix `rebase --continue` and the like with
    `GIT_EDITOR=true`, and give `commit`, `merge` or `tag` a message with `-m`, or `--no-edit`.
  why: An agent's shell has no terminal, so nobody can close the editor that git opens.
  after: &editor-opened
    program: git
    unless: GIT_EDITOR=<editor> ...
    output:
      - "/^Vim: Warning: Output is not to a terminal/"
      - "/^error: (Terminal is dumb, but EDITOR unset|[Tt]here was a problem with the editor)/"
      - "/^hint: Waiting for your editor/"
  before:
    command: git ... <verb> ... --continue ...
    where: { verb: /^(rebase|merge|cherry-pick|revert)$/ }
    unless: [GIT_EDITOR=<editor> ..., EDITOR=<editor> ..., ... core.editor=<editor> ..., ... --no-edit ...]
  if: { not: { variable: GIT_EDITOR } }
  do: rewrite
  becomes: GIT_EDITOR=true git ... <verb> ... --continue ...
  examples:
    - { run: git rebase --continue, prints: "Vim: Warning: Output is not to a terminal", hangs: true }
    - { run: git commit --amend, prints: "error: Terminal is dumb, but EDITOR unset" }
    - { run: git fetch, hangs: true, acts: false }
    - { run: crontab -e, prints: "Vim: Warning: Output is not to a terminal", hangs: true, acts: false }
    - { run: git add . && git rebase --continue, becomes: git add . && GIT_EDITOR=true git rebase --continue }
    - { run: git -c core.editor=true rebase --continue, acts: false }
    - { run: "GIT_EDITOR=: git rebase --continue", acts: false }
    - { run: git commit -m --continue, acts: false }
    - { run: git rebase --continue, if: { variable: GIT_EDITOR }, acts: false }
    - { run: git rebase --continue, if: false, acts: false }

- id: git-editor-opened
  say: *editor-say
  why: Once git has opened an editor, the hint is right whatever is known of `GIT_EDITOR`.
  after: *editor-opened
  examples:
    - { run: git commit --amend, prints: "error: Terminal is dumb, but EDITOR unset", if: false }
    - { run: crontab -e, prints: "Vim: Warning: Output is not to a terminal", hangs: true, acts: false }

- id: git-index-lock
  say: >-
    When git says that `index.lock` exists, another git command is at work, often an editor's or a parallel call of
    yours. Wait a moment and retry, one git command at a time. Do not remove the lock; if it stays, tell the user.
  why: The lock is nearly always gone within a second, and removing one that is held can corrupt the index.
  after:
    output: "/(fatal|error): Unable to create '.*index\\.lock': File exists/"
  onlyFix: true # Whatever came before the next try only let time pass.
  examples:
    - { run: git checkout main, prints: "fatal: Unable to create '/project/.git/index.lock': File exists.", exit: 128 }
    - run: git add a.go
      prints: "fatal: Unable to create '/project/.git/index.lock': Operation not permitted"
      exit: 128
      acts: false

- id: git-ref-misnamed
  say: Git finds no <missing>. This repository has <found>.
  why: Git does not say which branches and tags there are, and `main` is often a guess.
  after:
    program: git
    output: &unknown-revision
      - "/^fatal: ambiguous argument '(?<rev>[^']+)': unknown revision/"
      - "/^fatal: bad revision '(?<rev>[^']+)'/"
      - "/^fatal: invalid (upstream|object name) '(?<rev>[^']+)'/"
      - '/^fatal: invalid reference: (?<rev>\S+)/'
      - "/^fatal: [Nn]ot a valid object name:? '?(?<rev>[^'\\s]+)/"
      - "/^fatal: '(?<rev>[^']+)' is not a commit and a branch/"
      - '/^merge: (?<rev>\S+) - not something we can merge/'
      - "/^error: pathspec '(?<rev>[^']+)' did not match any file\\(s\\) known to git/"
      - '/^error: src refspec (?<rev>\S+) does not match any/'
      - "/^fatal: couldn't find remote ref (?<rev>\\S+)/"
    unless: &takes-paths [git commit ..., git restore ...]
    test: ref-misnamed
  examples:
    - run: git log main..HEAD
      prints: &no-main "fatal: ambiguous argument 'main..HEAD': unknown revision or path not in the working tree."
      if: { ref: [master, origin/master, topic] }
      says: Git finds no `main`. This repository has `master`.
    - run: git rebase origin/master
      prints: "fatal: invalid upstream 'origin/master'"
      if: { ref: [main, origin/main] }
      says: has `origin/main`.
    - run: git pull origin main
      prints: "fatal: couldn't find remote ref main"
      if: { ref: [topic, origin/master] }
      says: has `master`.
    - { run: git diff 1.2.0 -- a.go, prints: "fatal: bad revision '1.2.0'", if: { ref: [v1.2.0] }, says: "`v1.2.0`" }
    - { run: git switch cart, prints: "fatal: invalid reference: cart", if: { ref: [fix/cart] }, says: "`fix/cart`" }
    - { run: git switch v1.2.1, prints: "fatal: invalid reference: v1.2.1", if: { ref: [v1.2.0] }, acts: false }
    - { run: git log main..HEAD, prints: *no-main, if: { ref: [topic] }, acts: false }
    - { run: git log main..HEAD, prints: *no-main, if: { ref: [master, origin/main] }, acts: false }
    - { run: git log main..HEAD || git log master..HEAD, prints: *no-main, if: { ref: [master] }, acts: false }
    - { run: git -C "$REPO" log main..HEAD, prints: *no-main, if: { ref: [master] }, acts: false }
    - { run: git rev-parse main..HEAD, prints: *no-main, if: { ref: [master] }, acts: false }
    - run: git checkout -- cart
      prints: "error: pathspec 'cart' did not match any file(s) known to git"
      if: { ref: [fix/cart] }
      acts: false

- id: git-ref-only-remote
  say: There is no local branch <missing>, only <found>. Use that name.
  why: Only `checkout` and `switch` look for a bare name among the remotes' branches.
  after: { program: git, output: *unknown-revision, unless: *takes-paths, test: ref-only-remote }
  examples:
    - { run: git log main..HEAD, prints: *no-main, if: { ref: [topic, origin/main] }, says: only `origin/main`. }
    - { run: git log main..HEAD, prints: *no-main, if: { ref: [topic, origin/topic] }, acts: false }

- id: git-ref-only-local
  say: There is no <missing>, only the local <found>. It has not been pushed there, or not fetched from there.
  why: A remote's branch is known only after a push or a fetch, and git's error does not say so.
  after: { program: git, output: *unknown-revision, unless: *takes-paths, test: ref-only-local }
  examples:
    - run: git diff origin/topic -- a.go
      prints: &not-pushed "fatal: bad revision 'origin/topic'"
      if: { ref: [topic, origin/main] }
      says: only the local `topic`.
    - { run: git diff origin/topic -- a.go, prints: *not-pushed, if: { ref: [main] }, acts: false }

- id: git-upstream-not-set
  say: <missing> tracks nothing, but <found> exists. Write that in place of `@{u}`.
  why: A push without `-u` sets no upstream, so the error reads as if the branch had never been pushed.
  after:
    program: git
    output: "/^fatal: no upstream configured for branch '(?<upstream>[^']+)'/"
    test: ref-only-remote
  examples:
    - run: git log @{u}..HEAD
      prints: &no-upstream "fatal: no upstream configured for branch 'topic'"
      if: { ref: [topic, origin/topic] }
      says: but `origin/topic` exists
    - { run: "git log @{u}..HEAD", prints: *no-upstream, if: { ref: [topic, origin/main] }, acts: false }
    - { run: "git rev-parse --abbrev-ref @{u}", prints: *no-upstream, if: { ref: [origin/topic] }, acts: false }

- id: git-branch-in-worktree
  say: >-
    <branch> stays with the worktree at <path>. If that one is yours, run git there with `git -C`. To start from it here,
    use `git switch -c NEW BRANCH`.
  why: A branch can be checked out only once, and the other worktree may be someone else's.
  after:
    command: [git ... checkout ... <branch> ..., git ... switch ... <branch> ...]
    output: "/^fatal: '(?<branch>[^']+)' is already (checked out|used by worktree) at '(?<path>[^']+)'/"
  examples:
    - run: git checkout main && git pull
      prints: &in-worktree "fatal: 'main' is already used by worktree at '/home/me/shop'"
      says: "`main` stays with the worktree at `/home/me/shop`."
    - { run: git worktree add ../other main, prints: *in-worktree, acts: false }

- id: git-flag-behind-dashes
  say: Git takes all that follows `--` as paths, <flag> too. Put the flags first, and `-- PATHS` last.
  why: The error speaks of a missing file, and the cause is the order of the words.
  after:
    command: git ... -- ... <flag> ...
    output: "/^(error|fatal): pathspec '(?<flag>--?[a-zA-Z][\\w-]*)' did not match any file/"
  examples:
    - run: git commit -- cart.go -m "Add a cart"
      prints: "error: pathspec '-m' did not match any file(s) known to git"
    - run: git commit -m "Add a cart" -- cart.go
      prints: "error: pathspec 'cart.go' did not match any file(s) known to git"
      acts: false

- id: git-no-stat
  say: Drop `--no-stat`. `git show` prints no stat unless asked, and `-s` leaves out the patch too.
  why: "`merge`, `pull` and `rebase` have that flag, and `show` does not."
  after: { command: git ... show ..., output: "/^fatal: unrecognized argument: --no-stat$/" }
  examples:
    - { run: git show HEAD --no-stat, prints: "fatal: unrecognized argument: --no-stat" }
    - { run: git show HEAD --no-cart, prints: "fatal: unrecognized argument: --no-cart", acts: false }

- id: git-status-staged
  say: "`git status` cannot be limited to what is staged. Use `git diff --cached --name-status`."
  why: The flag is `git diff`'s, and the usage that git prints does not lead there.
  after:
    command: [git ... status ... --cached ..., git ... status ... --staged ...]
    output: "/^error: unknown option `(cached|staged)'/"
  examples:
    - { run: git status --short --cached, prints: "error: unknown option `cached'", exit: 129 }
    - { run: git status && git branch --cached, prints: "error: unknown option `cached'", exit: 129, acts: false }

- id: git-rebase-no-edit
  say: Drop `--no-edit`, which `rebase` lacks. `GIT_EDITOR=true git rebase --continue` keeps the message.
  why: "`commit` and `cherry-pick` have that flag, and without it `rebase` opens an editor."
  after: { command: git ... rebase ... --no-edit ..., words: [--continue], output: "error: unknown option `no-edit'" }
  examples:
    - { run: git rebase --continue --no-edit, prints: "error: unknown option `no-edit'", exit: 129 }
    - { run: git stash --no-edit, prints: "error: unknown option `no-edit'", exit: 129, acts: false }
