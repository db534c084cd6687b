# Where zsh reads a line otherwise than bash. Under `eval`, as Claude Code runs commands, it calls itself "(eval)".

- id: zsh-glob
  say: >-
    zsh takes <word> for a file pattern, and runs no command whose pattern matches no file. Quote the word, so that the
    program gets it as typed. If you did mean a pattern, leave it out.
  why: zsh refuses a pattern that matches no file, where bash passes it on as it is.
  after:
    output: '/^(zsh|\(eval\)):(\d+:)? (no matches found|bad pattern): (?<word>.+)/'
    test: pattern-cost
  before: { command: ... <word> ..., test: unquoted-non-pattern }
  if: { shell: zsh }
  do: rewrite
  becomes: ... '<head>'<list> ...
  examples:
    - { run: grep -rn cart . --include=*.ts, prints: "(eval):1: no matches found: --include=*.ts" }
    - { run: "git add app/[id]/page.tsx", prints: "zsh:1: no matches found: app/[id]/page.tsx" }
    - { run: gh api repos/a/b/pulls?state=open, prints: "(eval):1: no matches found: repos/a/b/pulls?state=open" }
    - { run: find . -name *.ts, prints: "zsh:1: no matches found: *.ts" }
    - { run: "scp web:logs/*.txt .", prints: "zsh:1: no matches found: web:logs/*.txt" }
    - { run: cat app/(shop)/page.tsx, prints: "zsh:1: no matches found: app/(shop)/page.tsx" }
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

- id: zsh-no-match-here
  say: No file matches <word>, so zsh did not run that command at all. Such files are at <found>.
  why: The project has another folder of that name, which holds files that match.
  after:
    error: invocation
    output: '/^(zsh|\(eval\)):(\d+:)? no matches found: (?<word>.+)/'
    test: pattern-elsewhere
  examples:
    - run: grep -n cart src/*.tsx
      prints: "zsh:1: no matches found: src/*.tsx"
      if: { file: [web/src/cart.tsx, api/src/cart.go] }
      says: are at `web/src/*.tsx`.
    - { run: wc -l src/*.tsx, prints: "zsh:1: no matches found: src/*.tsx", if: { file: api/src/cart.go }, acts: false }

- id: zsh-no-match
  say: >-
    No file matches <word>, so zsh did not run that command at all, not even on its other arguments. `2>/dev/null` and
    `-f` do not change that. Leave the pattern out, or let `find DIR -name 'PATTERN'` do the matching: keep
    the quotes, or it fails the same way.
  why: bash would have run the command, so its silence is easily taken for a result.
  after:
    error: invocation
    output: '/^(zsh|\(eval\)):(\d+:)? no matches found: (?<word>.+)/'
    test: pattern-meant
  examples:
    - { run: rm -f a.log out/*.png, prints: "(eval):1: no matches found: out/*.png", says: "matches `out/*.png`" }
    - { run: grep -n cart src/a.ts ~/lib/*.ts, prints: "zsh:1: no matches found: /home/me/lib/*.ts" }
    - { run: ls a* b* 2>/dev/null, prints: "zsh:1: no matches found: a*" }
    - { run: grep -n cart lib/*.ts, prints: "zsh:1: no matches found: lib/*.ts", acts: false }
    - { run: ls -l logs/*.txt, prints: "zsh:1: no matches found: logs/*.txt", acts: false }

- id: zsh-equals
  say: >-
    zsh takes <word> for the name of a command, as it starts with `=`, and drops the rest of the line. Quote the word,
    as in `echo '==='`, and compare with a single `=` inside `[ ]`.
  why: zsh expands `=name` to the path of a program, and gives up on the line if there is none.
  after:
    output: '/^(zsh|\(eval\)):(\d+:)? (?<rest>\S+) not found$/'
    line: =<rest>
    test: equals-word
  before: { command: ... <word> ..., test: unquoted-equals }
  if: { shell: zsh }
  do: rewrite
  becomes: ... '<head>'<list> ...
  examples:
    - { run: make; echo ====, prints: "(eval):1: === not found" }
    - { run: '[ "$a" == b ] && make', prints: "(eval):1: = not found" }
    - { run: cat a; echo ===; grep b c, prints: "a\n(eval):1: == not found", exit: 1 }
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
    line: /\A([^<]*[\s;(])?(path=([^(]|$)|for path in |read ([\w-]+ ){0,5}path\b)/
  examples:
    - { run: for path in a b; do git log "$path"; done, prints: "(eval):1: command not found: git" }
    - { run: for path in a b; do timeout 5 make; done, prints: "zsh:1: command not found: timeout" }
    - { run: path=a; bun run cart, prints: "bun: command not found: cart", acts: false }
    - { run: "cart - <<'PY'\npath='a'\nPY", prints: "zsh:1: command not found: cart", acts: false }
    - { run: cart --path=src, prints: "(eval):1: command not found: cart", acts: false }
    - { run: path=a; cart, prints: "bash: line 1: cart: command not found", acts: false }

- id: zsh-no-split
  say: >-
    zsh does not split a variable into words, so it looked for one program called <word>. Use an array, as in
    `run=(git status); "${run[@]}"`, or a function.
  why: bash splits an unquoted variable at spaces, and zsh does not.
  after:
    output:
      - '/^(zsh|\(eval\)):(\d+:)? command not found: (?<word>\S+ .+)/'
      - '/^(zsh|\(eval\)):(\d+:)? no such file or directory: (?<word>[\w-]+ .+|\S+ -.+)/'
    line: /(^|[;&|(]|\bdo|\bthen) *\$\{?\w+\}?( |$)/
  examples:
    - { run: 'G="git -C web"; $G status', prints: "zsh:1: command not found: git -C web", says: "`git -C web`" }
    - { run: 'S="ssh -i keys/a web"; $S ls', prints: "zsh:1: no such file or directory: ssh -i keys/a web" }
    - { run: "G=cart; $G status", prints: "zsh:1: command not found: cart", acts: false }
    - { run: '"git status"', prints: "zsh:1: command not found: git status", acts: false }

- id: zsh-modifier
  say: >-
    In zsh, a colon and a letter after a variable, as in `$rev:src/a.ts`, is a modifier, even in double quotes. Put the
    name in braces: `${rev}:src/a.ts`.
  why: zsh reads `:s` after a variable as a substitution.
  after: { output: '/^(zsh|\(eval\)):(\d+:)? bad substitution/', line: '/\$\w+:s/' }
  examples:
    - { run: 'git show "$rev:src/a.ts"', prints: "(eval):1: bad substitution" }
    - { run: 'git show "${rev%}{"', prints: "(eval):1: bad substitution", acts: false }

- id: zsh-bash-expansion
  say: >-
    This shell is zsh, which lacks bash's `${name,,}`, `${name^^}` and `${!name}`. Write `${(L)name}`, `${(U)name}` and
    `${(P)name}`, or `${(k)name}` for an array's keys.
  why: zsh has flags of its own for these expansions.
  after: { output: '/^(zsh|\(eval\)):(\d+:)? bad substitution/', line: '/\$\{(\w+(,,|\^\^)\}|!\w)/' }
  examples:
    - { run: 'mkdir "${name,,}"', prints: "(eval):1: bad substitution" }
    - { run: 'mkdir "${name,,}"', prints: "sh: 1: Bad substitution", acts: false }
