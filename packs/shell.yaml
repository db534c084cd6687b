# Quoting, missing tools, the working directory, and commands that never end.

- id: escaped-bang
  say: >-
    When an error shows `\!` where you typed `!`, the host's shell added the backslash, also inside quotes. Avoid `!` on
    the command line: in jq write `select(.a == "b" | not)`, and put a script in a file or a quoted heredoc.
  why: Some hosts escape every `!` before they hand a command to the shell.
  after:
    output: /syntax ?error|unexpected token|unicode escape|unrecognized token|command not found/i
    line: "!"
    test: bang-escaped
  examples:
    - run: jq 'select(.a != null)' a.json
      prints: |-
        jq: error: syntax error, unexpected INVALID_CHARACTER at <top-level>, line 1:
        select(.a \!= null)
        jq: 1 compile error
    - run: jq 'select(.a \!= null)' a.json
      prints: |-
        jq: error: syntax error, unexpected INVALID_CHARACTER
        select(.a \!= null)
      acts: false

- id: backticks-in-quotes
  say: >-
    When the shell says "command not found" about a word that you put in backticks, it ran that word: backticks are live
    inside double quotes. Put the text in single quotes or a file (`--body-file`, `git commit -F`), and check what the
    command did with the text that was left.
  why: Markdown in a double-quoted message or pattern is a command substitution to the shell.
  after:
    output:
      - '/^(zsh|\(eval\)):(\d+:)? command not found: (?<word>\S+)/'
      - '/^\S*sh: ((line )?\d+: )?(?<word>\S+): (command )?not found/'
    line: "`<word>"
    test: backticks-in-text
  examples:
    - { run: gh pr create --body "Adds `cart` to the shop", prints: "zsh:1: command not found: cart" }
    - { run: echo "`cart --version`", prints: "zsh:1: command not found: cart", acts: false }
    - { run: gh pr create --body "Adds `cart`", prints: "(eval):1: command not found: gh", acts: false }

- id: old-bash
  say: >-
    When bash refuses `declare -A`, `mapfile` or `readarray`, it is version 3, as on macOS. Use a `case` statement or
    plain arrays, and `while IFS= read -r line` to read lines.
  why: macOS ships bash 3.2, which has no associative arrays and no `mapfile`.
  after:
    output:
      - '/^\S+: (line \d+: )?(declare|local): -A: invalid option/'
      - '/^\S+: (line \d+: )?(mapfile|readarray): command not found/'
  examples:
    - { run: bash count.sh, prints: "count.sh: line 3: declare: -A: invalid option" }
    - { run: bash count.sh, prints: "count.sh: line 3: declare: -Z: invalid option", acts: false }

- id: no-timeout
  say: >-
    When `timeout` is not found, as on macOS, drop the `timeout` wrapper and set the call's own time limit. For a limit
    inside a line, use `perl -e 'alarm shift; exec @ARGV' 30 COMMAND`.
  why: >-
    `timeout` is one of GNU's coreutils, which macOS lacks.
  after:
    output:
      - '/^(zsh|\(eval\)):(\d+:)? command not found: (?<word>\S+)/'
      - '/^\S*sh: ((line )?\d+: )?(?<word>\S+): (command )?not found/'
    where: { word: /^timeout$/ }
    line: /\btimeout /
  examples:
    - { run: timeout 60 npm test, prints: "(eval):1: command not found: timeout" }
    - run: timeout 60 cart
      prints: "timeout: failed to run command 'cart': No such file or directory"
      exit: 127
      acts: false
    - { run: timeout 5 npm start, acts: false }

- id: no-coreutils
  say: >-
    When a GNU tool is not found, as on macOS, use `tail -r` for `tac`, `sysctl -n hw.ncpu` for `nproc`, `shasum -a 256`
    for `sha256sum`, `md5 -r` for `md5sum` and `sort -R` for `shuf`.
  why: These are among GNU's coreutils, which macOS lacks.
  after:
    output:
      - '/^(zsh|\(eval\)):(\d+:)? command not found: (?<program>\S+)/'
      - '/^\S*sh: ((line )?\d+: )?(?<program>\S+): (command )?not found/'
    where: { program: /^(tac|nproc|sha256sum|md5sum|shuf)$/ }
    line: <program>
  # The stand-ins take other flags, and treat several files differently. Those of md5sum and shuf print something else.
  before:
    command: [tac, tac <file>, nproc, sha256sum, sha256sum <file>]
    where: { file: "/^[^-*?$][^*?$]*$/" }
    unless: xargs ...
  if: { not: { program: <program> } }
  do: rewrite
  becomes: [tail -r, tail -r <file>, sysctl -n hw.ncpu, shasum -a 256, shasum -a 256 <file>]
  examples:
    - { run: git log | tac, prints: "bash: line 1: tac: command not found", exit: 127 }
    - { run: taco, prints: "(eval):1: command not found: taco", acts: false }
    - { run: git log | tac, becomes: git log | tail -r }
    - { run: "tac -s , f; tac a b", acts: false }
    - { run: git ls-files | xargs tac, acts: false }

- id: kept-directory
  say: >-
    When a relative `cd`, path or script is not found, check `pwd`: the call may have started in a subdirectory, as a
    shell stays where an earlier `cd` left it. You may be already there. Use an absolute path, or `cd` to the project's
    root first.
  why: The call started below the project's root, and named something as if it stood elsewhere.
  after: { test: kept-directory }
  examples:
    - { run: cd web && npm test, dir: web, prints: "(eval):cd:1: no such file or directory: web" }
    - { run: cd web && npm test, tool: Bash, dir: api, prints: "bash: line 1: cd: web: No such file or directory" }
    - run: git add apps/web/a.ts
      tool: Bash
      dir: apps/api
      prints: "fatal: pathspec 'apps/web/a.ts' did not match any files"
    - run: go test ./cmd/shop/...
      tool: Bash
      dir: cmd/shop
      prints: "stat /project/cmd/shop/cmd/shop: directory not found"
    - { run: npm run lint, tool: Bash, dir: docs, prints: 'npm error Missing script: "lint"' }
    - { run: cd web && npm test, tool: Bash, prints: "bash: line 1: cd: web: No such file or directory", acts: false }
    - run: cd /srv/web
      tool: Bash
      dir: web
      prints: "bash: line 1: cd: /srv/web: No such file or directory"
      acts: false
    - run: python tools/a.py
      tool: Bash
      dir: web
      prints: "python: can't open file 'tools/a.py': [Errno 2] No such file or directory"
      acts: false
    - run: cd /project/web && npm run lint
      tool: Bash
      dir: docs
      prints: 'npm error Missing script: "lint"'
      acts: false
    - { run: npm run lint, dir: docs, prints: 'npm error Missing script: "lint"', acts: false }
    - run: pnpm --filter api lint
      tool: Bash
      dir: docs
      prints: ERR_PNPM_RECURSIVE_RUN_NO_SCRIPT  None of the selected packages has a "lint" script
      acts: false

- id: pager
  say: >-
    When a command hangs at "(END)" or "Press RETURN", it is waiting in a pager. Use `git --no-pager`, or pipe the
    command through `cat`.
  why: In a shell with a terminal, long output goes to a pager that nobody closes.
  after:
    error: timeout
    output: '/^(\(END\)|:$|--More--|WARNING: terminal is not fully functional)/'
  examples:
    - run: git log
      prints: |-
        WARNING: terminal is not fully functional
        Press RETURN to continue
      hangs: true
    - { run: ./parse, prints: "Error: unexpected token\n(END)", acts: false }

- id: watch-mode
  say: >-
    When a command hangs "waiting for file changes", it is in watch mode and will never end. Run it once: `--run` for
    Vitest, `--watchAll=false` for Jest, no `--watch` for others. Through `npm`, put `--` before the flag.
  why: A watcher waits for changes until the call's time is up.
  after:
    error: timeout
    output: /^.{0,40}((Waiting|Watching) for file changes|Watch Usage)/
  examples:
    - run: npm test
      prints: |2-
         Test Files  4 passed (4)

         PASS  Waiting for file changes...
               press h to show help, press q to quit
      hangs: true
    - { run: npx tsc -w, prints: "[10:00:01 AM] Found 0 errors. Watching for file changes.", hangs: true }
    - { run: npm test, prints: " RUN  v3.2.4 /project", hangs: true, acts: false }
