# GNU's flags, given to the BSD tools of macOS. GNU's own tools put a refused letter in quotes.

- id: bsd-sed-in-place
  say: >-
    When `sed -i` fails with an error that quotes the file's name, such as "invalid command code", this is BSD sed,
    whose `-i` needs a suffix. Use `sed -i '' 's/a/b/' FILE`.
  why: BSD sed takes the script for the suffix of a backup, and the file's name for the script.
  after:
    program: sed
    command: ... -i <script> ...
    where: { script: '/^([^.-]|\.\w*\W|-[^e])/' } # Anything but '', .bak or -e.
    output: '/^sed: (\d+: "|-I or -i may not|-i may not)/'
  before:
    command: sed ... -i <script> ...
    where: { script: '/\A(-E$|s[/|#@,:]|/.+/|\d[\d,$]*[ds])/' }
    test: portable-sed
  if: { bsd: sed }
  do: rewrite
  becomes: sed ... -i '' <script> ...
  examples:
    - { run: sed -i 's/a/b/' README.md, prints: 'sed: 1: "README.md": invalid command code R' }
    - { run: sed -i 's/a b/c/' cart.ts, prints: 'sed: 1: "cart.ts": command c expects \ followed by text' }
    - run: sed -i '' 's/a/b' x
      prints: 'sed: 1: "s/a/b": unterminated substitute in regular expression'
      acts: false
    - { run: sed -i 's/a/b' x, prints: "sed: -e expression #1, char 5: unterminated `s' command", acts: false }
    - { run: sed -i 's/a/b/' f, becomes: sed -i '' 's/a/b/' f }
    - { run: ls | xargs sed -i -E '/a+/d', becomes: ls | xargs sed -i '' -E '/a+/d' }
    - { run: sed -i '' s/a/b/ f; sed -i .bak s/a/b/ f; sed -i bak s/a/b/ f; gsed -i s/a/b/ f, acts: false }
    - { run: sed -i 's/\s\+$//' f, acts: false }

- id: bsd-sed-script
  say: >-
    When sed says "expects \ followed by text" or complains about a `}`, this is BSD sed. Put `;` before each `}`, and
    after `a`, `i` or `c` put a backslash and a real line break. For more than that, use the edit tool or `perl -pi -e`.
  why: BSD sed lacks the one-line forms that GNU sed allows.
  # Without a suffix for `-i`, sed says the same of a file's name. The lesson above then comes first.
  after:
    program: sed
    command: ... <script> ...
    where: { script: '/[\s{]/' }
    output:
      - '/^sed: \d+: ".+\n?": command [aic] expects \\/'
      - '/^sed: \d+: ".+\n?": extra characters (after \\ )?at the end of [acdipq] command/'
      - '/^sed: \d+: ".+\n?": bad flag in substitute command: .\}/'
  examples:
    - { run: sed -i '' '3a import x' a.py, prints: 'sed: 1: "3a import x": command a expects \ followed by text' }
    - { run: "sed -n '/a/{n;p}' a.py", prints: 'sed: 1: "/a/{n;p}": extra characters at the end of p command' }
    - run: sed -n package.json
      prints: 'sed: 1: "package.json": extra characters at the end of p command'
      acts: false

- id: bsd-cat
  say: When `cat -A` fails with "illegal option", this is BSD cat. Use `cat -vet` to see tabs and line ends.
  why: BSD cat, as on macOS, has no `-A`.
  after: { program: cat, output: '/^(\S*/)?cat: (illegal|invalid) option -- A$/' }
  before: { command: cat ... -A ... }
  if: { bsd: cat }
  do: rewrite
  becomes: cat ... -vet ...
  examples:
    - run: head a.go | cat -A
      prints: |-
        cat: illegal option -- A
        usage: cat [-belnstuv] [file ...]
    - { run: cat -Z a.go, prints: "cat: illegal option -- Z", acts: false }
    - { run: ./show.sh, prints: "cat: illegal option -- A", acts: false }
    - { run: head a | cat -A, becomes: head a | cat -vet }
    - { run: docker exec web cat -A f, acts: false }
    - { run: ssh web cat -A f, acts: false }

- id: bsd-grep
  say: >-
    When `grep -P` fails with "invalid option", this is BSD grep, which has no Perl patterns. Use `grep -E` with `[0-9]`
    for `\d`, or `perl -ne` for `\K` and look-arounds.
  why: BSD grep, as on macOS, has no `-P`.
  after: { program: grep, output: '/^(\S*/)?grep: (illegal|invalid) option -- P$/' }
  examples:
    - run: git log | grep -oP '#\d+'
      prints: |-
        grep: invalid option -- P
        usage: grep [-abcdDEFGHhIiJLlMmnOopqRSsUVvwXxZz]
    - { run: grep -j a b, prints: "grep: invalid option -- 'j'", acts: false }

- id: bsd-date
  say: >-
    When `date -d` fails with "illegal option", this is BSD date. Use `date -v-1d` for a relative date, `date -r
    SECONDS` for a timestamp, and `date -j -f FORMAT TEXT` to parse one.
  why: BSD date, as on macOS, has no `-d` or `--date`.
  after:
    - { program: date, output: '/^(\S*/)?date: (illegal|invalid) option -- [d-]$/' }
    - { program: date, command: ... -d<when> ..., output: '/^usage: date \[-jn/' }
  examples:
    - run: date -d yesterday +%F
      prints: |-
        date: illegal option -- d
        usage: date [-jnRu] [-I[date|hours|minutes|seconds]]
    - { run: date -d soon, prints: "date: invalid date 'soon'", acts: false }

- id: bsd-stat
  say: >-
    When `stat -c` fails with "illegal option", this is BSD stat. Use `stat -f`, with `%z` for the size, `%m` for the
    time of the last change and `%Lp` for the mode.
  why: BSD stat, as on macOS, has no `-c` or `--format`, and other letters in its format.
  after: { program: stat, output: '/^(\S*/)?stat: (illegal|invalid) option -- [c-]$/' }
  examples:
    - run: stat -c %s a.go
      prints: |-
        stat: illegal option -- c
        usage: stat [-FLnq] [-f format | -l | -r | -s | -x]
    - { run: stat -x a.go, prints: "stat: invalid option -- 'x'", acts: false }

- id: bsd-readlink
  say: >-
    When `readlink -f`, `-e` or `-m` fails with "illegal option", this is BSD readlink. Use `realpath FILE`, or `(cd DIR
    && pwd -P)` for a directory.
  why: BSD readlink has no `-e` or `-m`, and before macOS 12.3 no `-f`.
  after: { program: readlink, output: '/^(\S*/)?readlink: (illegal|invalid) option -- [fem]$/' }
  examples:
    - run: readlink -f bin/cart
      prints: |-
        readlink: illegal option -- f
        usage: readlink [-n] [file ...]
    - { run: readlink -x bin/cart, prints: "readlink: invalid option -- 'x'", acts: false }

- id: bsd-head
  say: >-
    When `head -n -1` fails with "illegal line count", this is BSD head, which takes no negative count. Use `sed '$d'`
    to drop the last line, or `tail -r | tail -n +4 | tail -r` to drop the last three.
  why: BSD head, as on macOS, cannot count from the end.
  after: { program: head, output: '/^head: illegal line count -- -\d/' }
  examples:
    - { run: head -n -1 a.csv, prints: "head: illegal line count -- -1" }
    - { run: head -n all a.csv, prints: "head: illegal line count -- all", acts: false }

- id: bsd-xargs
  say: >-
    When `xargs -d`, `-a` or `-i` fails with "illegal option", this is BSD xargs. Use `tr '\n' '\0' | xargs -0` for
    `-d`, `< FILE` for `-a`, and `-I {}` for `-i`. It needs no `-r`.
  why: BSD xargs, as on macOS, lacks GNU's flags.
  after: { line: xargs, output: "/^xargs: (illegal|invalid) option -- [dair]$/" }
  examples:
    - run: git ls-files | xargs -d '\n' wc -l
      prints: |-
        xargs: illegal option -- d
        usage: xargs [-0opt] [-E eofstr]
    - { run: ls | xargs -J % cp % a, prints: "xargs: invalid option -- 'J'", acts: false }

- id: bsd-find
  say: >-
    When `find -printf` fails with "unknown primary or operator", this is BSD find. Use `-print`, or `-exec stat -f '%m
    %z %N' {} +` for times and sizes.
  why: BSD find, as on macOS, has no `-printf`.
  after: { program: find, words: [-printf], output: "/^find: -printf: unknown primary/" }
  examples:
    - { run: find . -printf '%p\n', prints: "find: -printf: unknown primary or operator" }
    - { run: find . -nmae a, prints: "find: -nmae: unknown primary or operator", acts: false }

- id: bsd-awk
  say: >-
    When awk refuses `match(text, pattern, array)`, `gensub`, `asort` or `strftime`, this is not GNU awk. Use
    `match(text, pattern)` with `substr(text, RSTART, RLENGTH)`, or `perl -ne`.
  why: The awk of macOS lacks GNU's extensions.
  after:
    program: awk
    command: ... <script> ...
    where: { script: '/\bmatch\([^,]+, */.+/, *\w+\)|\b(gensub|asorti?|strftime)\(/' }
    output: "/^awk: (syntax error at source line|calling undefined function)/"
  examples:
    - run: awk 'match($0, /v([0-9]+)/, m) { print m[1] }' a
      prints: |-
        awk: syntax error at source line 1
         context is
    - run: awk '{ print $1 ' a
      prints: |-
        awk: syntax error at source line 1
         context is
      acts: false
