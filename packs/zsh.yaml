# Where zsh reads a line otherwise than bash. Under `eval`, as Claude Code runs commands, it calls itself "(eval)".

- id: zsh-glob
  say: >-
    When zsh says "no matches found", it took a word with `*`, `?` or `[` for a file pattern and did not run the
    command. Quote the word, as in `--include='*.ts'`, `'app/[id]/page.tsx'` or a URL with `?`. If you did mean a
    pattern, no file matches it, and `2>/dev/null` or `-f` will not help: leave it out, or use `find`.
  why: zsh refuses a pattern that matches no file, where bash passes it on as it is.
  after:
    output: '/^(zsh|\(eval\)):(\d+:)? (no matches found|bad pattern): ./'
  before: { command: ... <word> ..., test: unquoted-non-pattern }
  if: { shell: zsh }
  do: rewrite
  becomes: ... '<head>'<list> ...
  examples:
    - { run: grep -rn cart . --include=*.ts, prints: "(eval):1: no matches found: --include=*.ts" }
    - { run: "git add app/[id]/page.tsx", prints: "zsh:1: no matches found: app/[id]/page.tsx" }
    - { run: gh api repos/a/b/pulls?state=open, prints: "(eval):1: no matches found: repos/a/b/pulls?state=open" }
    - { run: rm logs/*.txt, prints: "(eval):1: no matches found: logs/*.txt" }
    - { run: apt show cart, prints: "E: no matches found: cart", acts: false }
    - { run: npm test, prints: "  expected 'zsh:1: no matches found: x'", acts: false }
    - { run: grep -rn a --include=*.ts src/*, becomes: grep -rn a '--include=*.ts' src/* }
    - { run: "grep -r a --include=*.{ts,tsx} .", becomes: "grep -r a '--include=*.'{ts,tsx} ." }
    - { run: "git add app/[id]/page.tsx app/[...all].ts", becomes: "git add 'app/[id]/page.tsx' 'app/[...all].ts'" }
    - { run: curl -s https://example.com/a?b=1 | jq ., becomes: curl -s 'https://example.com/a?b=1' | jq . }
    - { run: gh api repos/a/b/pulls?state=open, becomes: gh api 'repos/a/b/pulls?state=open' }
    - { run: "pip install -e .[dev]", becomes: "pip install -e '.[dev]'" }
    - { run: find . -name *.ts, becomes: find . -name '*.ts' }
    - { run: "ls *.ts logs/[abc]/x logs/[0-9].txt app/[id]/*.ts a?.txt", acts: false }
    - { run: grep -r a --include='*.ts' --exclude=$SKIP*, acts: false }
    - { run: "cat ~/app/[id]/a.ts", acts: false }
    - { run: curl https://example.com/a?b=1&c=2, acts: false }

- id: zsh-equals
  say: >-
    When zsh says "== not found", it took a word that starts with `=` for the name of a command. Quote the word, as in
    `echo '==='`, and compare with a single `=` inside `[ ]`.
  why: zsh expands `=name` to the path of a program, and gives up on the line if there is none.
  after:
    output: '/^(zsh|\(eval\)):(\d+:)? (?<word>\S+) not found$/'
    line: =<word>
  before: { command: ... <word> ..., test: unquoted-equals }
  if: { shell: zsh }
  do: rewrite
  becomes: ... '<head>'<list> ...
  examples:
    - { run: make; echo ====, prints: "(eval):1: === not found" }
    - { run: '[ "$a" == b ] && make', prints: "(eval):1: = not found" }
    - { run: which cart, prints: "(eval):1: cart not found", acts: false }
    - { run: "echo === a ===; [ a == b ]", becomes: "echo '===' a '==='; [ a '==' b ]" }
    - { run: "ls -l =python; [[ a == b ]]; [ a = b ]", acts: false }

- id: zsh-status
  say: >-
    When zsh says "read-only variable: status", give the variable another name, such as `rc`: in zsh `status` is the
    last exit code.
  why: zsh reserves `status`, which is an ordinary name in bash.
  after:
    output: '/^(zsh|\(eval\)):(\d+:)? read-only variable: status$/'
  examples:
    - { run: make; status=$?, prints: "zsh:1: read-only variable: status" }
    - { run: UID=1 make, prints: "bash: line 1: UID: readonly variable", acts: false }

- id: zsh-path
  say: >-
    When zsh finds no commands after you set a variable called `path`, as in `for path in` or `read path`, give the
    variable another name: in zsh, `path` is `PATH`.
  why: zsh ties the array `path` to `PATH`, so setting it hides every program.
  after:
    error: not-found
    output: '/^(zsh|\(eval\)):(\d+:)? command not found: /'
    line: /(^|[\s;(])(path=([^(]|$)|for path in |read ([\w-]+ ){0,5}path\b)/
  examples:
    - { run: for path in a b; do git log "$path"; done, prints: "(eval):1: command not found: git" }
    - { run: for path in a b; do timeout 5 make; done, prints: "zsh:1: command not found: timeout" }
    - { run: path=a; bun run cart, prints: "bun: command not found: cart", acts: false }
    - { run: cart --path=src, prints: "(eval):1: command not found: cart", acts: false }
    - { run: path=a; cart, prints: "bash: line 1: cart: command not found", acts: false }
