# Git without a terminal, and beside other git commands.

- id: git-editor
  say: >-
    When git hangs in an editor or cannot start one, give it no reason to: prefix `rebase --continue` and the like with
    `GIT_EDITOR=true`, and give `commit`, `merge` or `tag` a message with `-m`, or `--no-edit`.
  why: An agent's shell has no terminal, so nobody can close the editor that git opens.
  after:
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
