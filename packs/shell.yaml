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

- id: backtick-unclosed
  say: >-
    A backtick inside double quotes starts a command, so the shell could not find the end of the quote. Put that text in
    single quotes, or in a heredoc that starts with `<<'EOF'`.
  why: The shell's message names the quote, and not the backtick that undid it.
  after:
    output:
      - '/^(zsh|\(eval\)):(\d+:)? unmatched ["`]/'
      - '/^\S*bash: .*unexpected EOF while looking for matching ...$/'
    line: '/\A[^`]*\s"[^"`]*[^"`\\]`([^`]*|``[^`]*)"[^`]*\z/'
  examples:
    - { run: 'rg "see `cart" docs', prints: 'zsh:1: unmatched "' }
    - { run: 'rg "see cart docs', prints: 'zsh:1: unmatched "', acts: false }
    - { run: 'echo "on `date`" "a', prints: 'zsh:1: unmatched "', acts: false }

- id: apostrophe-in-quotes
  say: >-
    An apostrophe ends single quotes, and a backslash does not escape it there. Write it as `'\''`, or give the text in
    a heredoc that starts with `<<'EOF'`.
  why: The shell's message names a later quote, and not the apostrophe.
  after:
    output:
      - '/^(zsh|\(eval\)):(\d+:)? unmatched [''"]/'
      - '/^\S*bash: .*unexpected EOF while looking for matching ...$/'
    line: '/\A[^''<]*[ =]''[^'']*[A-Za-z]\\?''(s|t|re|ll|ve|d|m)\b/'
  examples:
    - { run: "git commit -m 'Keep the user's cart'", prints: "zsh:1: unmatched '" }
    - { run: "git commit -m 'Keep the cart", prints: "zsh:1: unmatched '", acts: false }

- id: parentheses-in-path
  say: bash reads the parentheses in a path such as `app/(shop)/page.tsx` as syntax. Put the whole path in quotes.
  why: Some web frameworks name folders in parentheses.
  after:
    output: "syntax error near unexpected token `('"
    line: '/\s[\w./@-]+/\([\w-]+\)/'
  examples:
    - { run: cat app/(shop)/page.tsx, prints: "bash: -c: line 1: syntax error near unexpected token `('" }
    - run: cat "app/(shop)/page.tsx"; echo f(x)
      prints: "bash: -c: line 1: syntax error near unexpected token `('"
      acts: false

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
    inside a line, use `perl -e 'alarm shift; exec @ARGV' 30 COMMAND`, which ends most programs, but none written in Go.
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

- id: gtimeout
  say: This machine has GNU's `timeout` only under the name `gtimeout`. It takes the same arguments.
  why: Homebrew and MacPorts put a `g` in front of the names of GNU's coreutils.
  after: { error: not-found, output: ["command not found: timeout", "timeout: command not found"], line: "timeout " }
  before: { command: timeout ... }
  if: { program: gtimeout, not: { program: timeout } }
  do: rewrite
  becomes: gtimeout ...
  examples:
    - { run: timeout 60 npm test, prints: "(eval):1: command not found: timeout" }
    - { run: timeout -k 5 60 npm test | tail, becomes: gtimeout -k 5 60 npm test | tail }
    - { run: timeout 60 npm test, if: { program: timeout }, acts: false }
    - { run: timeout 60 npm test, if: { not: { program: gtimeout } }, acts: false }
    - { run: docker exec web timeout 5 make, acts: false }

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

- id: search-from-root
  say: >-
    A search of all of <top> takes longer than a call may. Start from the folder that should hold the file, or ask the
    tool that owns it, as with `go env GOMODCACHE`, `npm root` or `pip show NAME`.
  why: A whole disk or home folder holds millions of files, and perhaps network mounts.
  after: { error: timeout, output: find timed out, command: find <top> ..., where: { top: '/^(/|~/?|\$HOME/?)$/' } }
  examples:
    - { run: find / -name cart.h 2>/dev/null | head, hangs: true, says: "`/`" }
    - { run: find src -name cart.h, hangs: true, acts: false }
    - { run: find / -maxdepth 1; npm test, hangs: true, acts: false }

- id: needs-password
  say: >-
    This needs the user's password, and nobody can type one in this shell. Do not try to supply it. Give the user the
    command to run, or do without root.
  why: The error suggests ways to feed a password in, which are not the agent's to use.
  after:
    output: "/^sudo: a (terminal is required to read the password|password is required)/"
    line: '/\bsudo +([^- ]|-[^n])/'
  examples:
    - { run: sudo apt-get install jq, prints: "sudo: a password is required" }
    - { run: sudo -n true, prints: "sudo: a password is required", acts: false }

- id: pattern-ends-own-shell
  say: >-
    With `-f`, the pattern <pattern> also matches the shell that runs this line, so the shell was ended and the rest of
    the line did not run. Stop a process that you started by its id, which `$!` gives as you start it.
  why: A host passes the whole line to the shell as an argument, so the shell's own command line holds the pattern.
  after: { command: pkill ... -f <pattern> ..., where: { pattern: "/^[^-[][^[]*$/" }, test: ended-itself }
  examples:
    - { run: pkill -f cart-server; npm start, prints: "", exit: 144, says: "`cart-server`" }
    - { run: pkill -f cart-server; npm start, prints: "Error: no cart", exit: 1, acts: false }
    - { run: "pkill -f '[c]art-server'; npm start", prints: "", exit: 144, acts: false }

- id: directory-deleted
  say: >-
    The directory that this shell stands in was deleted or replaced, so every command will fail here. `cd` to an
    absolute path first, even if a folder of the same name exists again.
  why: A shell keeps the deleted directory, and not its name.
  after:
    output:
      - "/^fatal: Unable to read current working directory: No such file/"
      - "/^(shell-init|pwd|chdir): .*getcwd: cannot access parent directories: No such file/"
      - "/ENOENT: .*no such file or directory.*, uv_cwd/"
  examples:
    - { run: git status, prints: "fatal: Unable to read current working directory: No such file or directory" }
    - { run: npm test, prints: "Error: ENOENT: no such file or directory, uv_cwd" }
    - {
        run: git status,
        prints: "fatal: Unable to read current working directory: Operation not permitted",
        acts: false,
      }
