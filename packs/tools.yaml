# Everyday tools: searches, JSON parsers and SQL clients.

- id: regex-literal-bracket
  say: >-
    In this search `(`, `[` and `{` are regex syntax. Put a backslash before each one that is plain text, or search for
    fixed strings with `-F -e 'one' -e 'two'`.
  why: Code is full of brackets, and one of them spoils a whole list of alternatives.
  after:
    - program: rg
      output: '/regex parse error:\n.*\n.*\n\s*error: (unclosed|unopened|repetition quantifier|repetition operator)/'
      line: /[({[)]/
    - program: [grep, egrep]
      output:
        - "/^grep: (Unmatched [()]|parentheses not balanced|invalid repetition count|braces not balanced)/"
        - '/^ugrep: error: error at position .*\n.*\n.*(invalid repeat|mismatched)/'
      line: '/(\bgrep [^|;]*-[a-zA-Z]*E|\begrep )/'
  examples:
    - { run: "rg 'cart(' src", prints: "rg: regex parse error:\n    (?:cart()\n    ^\nerror: unclosed group", exit: 2 }
    - { run: "grep -rE 'cart(' src", prints: 'grep: Unmatched ( or \(', exit: 2 }
    - run: rg '(?<=a)b'
      prints: "regex parse error:\n    (?<=a)b\n    ^^^^\nerror: look-around is not supported"
      exit: 2
      acts: false

- id: regex-basic-backslash
  say: >-
    Without `-E`, grep reads `\(` and `\{` as regex syntax, and a bare `(` or `{` as plain text. Drop the backslash, or
    search for a fixed string with `-F`.
  why: Basic regular expressions escape the other way round.
  after:
    program: grep
    output:
      - '/^grep: (Unmatched (\( or |\) or )?\\[(){]|Invalid content of|parentheses not|braces not|invalid repetition)/'
      - "ugrep: error: error at position"
    line: '/\bgrep( -[a-zA-DG-OQ-Z\d]+)* ["''][^"'']*\\[({]/'
  examples:
    - { run: 'grep -rn "cart\(" src', prints: 'grep: Unmatched ( or \(', exit: 2 }
    - { run: 'grep -rn "cart[" src', prints: "grep: Invalid regular expression", exit: 2, acts: false }

- id: rg-is-not-grep
  say: >-
    rg does not take grep's flags. It needs no `-E` or `-r`, which mean other things to it, and it picks files with `-g
    '*.ts'` or `-g '!dist'` in place of `--include` and `--exclude`.
  why: rg reads `-E` as an encoding, and its message does not say so.
  after:
    - { program: rg, output: "grep config error: unknown encoding", line: "/ -[a-zA-Z]*E/" }
    - { program: rg, output: ["/^rg: unrecognized flag --(in|ex)clude/", "/Found argument '--(in|ex)clude/"] }
  examples:
    - { run: rg -nE 'a|b', prints: "rg: error parsing flag -E: grep config error: unknown encoding: a|b", exit: 2 }
    - { run: rg a --include=a.ts, prints: "rg: unrecognized flag --include", exit: 2 }
    - { run: rg a --encoding utf9, prints: "grep config error: unknown encoding: utf9", exit: 2, acts: false }

- id: rg-file-type
  say: rg has no file type <type>. Its `-t ts` and `-t js` include `.tsx` and `.jsx`; for any other ending use `-g '*.EXT'`.
  why: rg's types are languages, and not endings.
  after: { program: rg, output: '/^(rg: )?unrecognized file type: (?<type>\w+)/' }
  examples:
    - { run: rg -t tsx cart, prints: "rg: unrecognized file type: tsx", exit: 2, says: "`tsx`" }
    - { run: ./scan, prints: "unrecognized file type: tsx", acts: false }

- id: json-with-stderr
  say: "`2>&1` sends warnings and errors into the JSON parser. Drop the `2>&1` in front of the pipe, and they will show."
  why: One line on standard error makes the whole stream invalid.
  after:
    output:
      - "/^(jq: )?parse error: Invalid (numeric )?literal/"
      - "/JSONDecodeError: (Expecting value|Extra data)/"
    line: '/2>&1 *\| *(jq|python3?) /'
  examples:
    - {
        run: cart list --json 2>&1 | jq .,
        prints: "jq: parse error: Invalid numeric literal at line 1, column 8",
        exit: 5,
      }
    - { run: cart list | jq . 2>&1, prints: "jq: parse error: Invalid numeric literal at line 1", exit: 5, acts: false }

- id: json-from-curl
  say: >-
    The response is not JSON: it may be empty, a redirect or an error page, none of which `curl -s` reports. Use `curl
    -fsSL`, which follows redirects and shows an HTTP error, or look at it with `curl -si URL | head`.
  why: The parser's message hides what the server said.
  after:
    output:
      - "/^(jq: )?parse error: Invalid (numeric )?literal at line [12],/"
      - "JSONDecodeError: Expecting value: line 1 column 1"
    line: '/\bcurl -s [^|;]*[^|;1 ] *\| *(jq|python3?) /'
  examples:
    - {
        run: curl -s localhost:3000/cart | jq .,
        prints: "parse error: Invalid numeric literal at line 1, column 10",
        exit: 5,
      }
    - run: curl -fsSL localhost:3000/cart | jq .
      prints: "parse error: Invalid numeric literal at line 1, column 10"
      exit: 5
      acts: false

- id: json-cut-short
  say: "`head` or `tail` cut the JSON before it was parsed. Parse all of it, and shorten what the parser prints."
  why: A part of a JSON document is no JSON.
  after:
    output: ["parse error: Unfinished", "/JSONDecodeError: (Unterminated string|Expecting (property|.,. delimiter))/"]
    line: '/\| *(head|tail) [^|;]*\| *(jq|python3?) /'
  examples:
    - { run: cart list | head -5 | jq ., prints: "jq: parse error: Unfinished JSON term at EOF at line 6", exit: 5 }
    - { run: cart list | jq . | head -5, prints: "jq: parse error: Unfinished JSON term at EOF", exit: 5, acts: false }

- id: json-through-echo
  say: >-
    In zsh and some other shells, `echo` turns the `\n` in a JSON string into a line break, which spoils it. Use `printf
    '%s' "$json"`.
  why: Only bash's `echo` leaves backslashes alone.
  after:
    output:
      ["control characters from U+0000 through U+001F must be escaped", "JSONDecodeError: Invalid control character"]
    line: '/\becho "?\$\{?\w+\}?"? *\| *(jq|python3?) /'
  examples:
    - run: echo "$cart" | jq .id
      prints: &control "parse error: Invalid string: control characters from U+0000 through U+001F must be escaped"
      exit: 5
    - { run: jq .id cart.json, prints: *control, exit: 5, acts: false }

- id: jq-dash-in-key
  say: jq reads a dash in a key as a minus, and so took <name> for a function. Quote the key, as in `."dev-tools"`.
  why: The message names a function that nobody wrote.
  after: { output: '/^jq: error: (?<name>\w+)/0 is not defined/', line: "-<name>" }
  examples:
    - {
        run: jq .scripts.pre-push a.json,
        prints: "jq: error: push/0 is not defined at <top-level>",
        exit: 3,
        says: "`push`",
      }
    - { run: jq lenght a.json, prints: "jq: error: lenght/0 is not defined at <top-level>", exit: 3, acts: false }

- id: jq-object-value
  say: "In a jq object, a value with an operator needs parentheses, as in `{id: (.a // .b)}`. The shell's quoting is fine."
  why: jq's message blames the shell's quoting.
  after: { output: "/^jq: error: syntax error, unexpected (//|'[-+*/<>]'|==|!=|and|or|if), expecting '}'/" }
  examples:
    - { run: "jq '{id: .a // 1}' a.json", prints: "jq: error: syntax error, unexpected //, expecting '}'", exit: 3 }
    - {
        run: "jq '{id: .a' a.json",
        prints: "jq: error: syntax error, unexpected $end, expecting '}'",
        exit: 3,
        acts: false,
      }

- id: sqlite-unknown-name
  say: >-
    The database has no <name>. Read the real names before the next query: `.tables` lists the tables, and `.schema
    TABLE` the columns. If there are no tables, the path is wrong, and sqlite3 has made an empty database there.
  why: A second guess fails as often as the first.
  after:
    program: sqlite3
    output: '/^(Error|Parse error)\b.* no such (column|table): (?<name>\S+)/'
    test: no-schema-read
  examples:
    - { run: sqlite3 a.db 'select cost from cart', prints: "Error: in prepare, no such column: cost", says: "`cost`" }
    - {
        run: sqlite3 a.db .schema 'select cost from cart',
        prints: "Error: in prepare, no such column: cost",
        acts: false,
      }
    - { run: npm test, prints: "Error: no such table: cart", acts: false }

- id: postgres-unknown-name
  say: >-
    The database has no <name>. Read the real names before the next query: `\dt *.*` lists the tables, and `\d TABLE`
    the columns. A name with capitals needs double quotes.
  why: A second guess fails as often as the first.
  after:
    output: '/^ERROR: +(column|relation) "?(?<name>[\w.]+)"? does not exist/'
    line: /\bpsql .*-c /
    test: no-schema-read
  examples:
    - { run: psql -c 'select cost from cart', prints: 'ERROR:  column "cost" does not exist', says: "`cost`" }
    - run: psql -c 'select cost from cart'
      prints: "ERROR:  column \"cost\" does not exist\nHINT:  Perhaps you meant to reference the column \"cart.costs\"."
      acts: false
    - { run: psql -f migrate.sql, prints: 'ERROR:  relation "cart" does not exist', acts: false }
