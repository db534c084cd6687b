# Paths, manifests, scripts and programs that the project has, but not where a call looked for them.

- id: already-there
  say: "You are already in <dir>: drop the `cd`."
  why: A shell stays where an earlier `cd` left it.
  after:
    output:
      - '/cd: (?<path>[^:\n]+): No such file or directory/'
      - '/cd:(\d+:)? no such file or directory: (?<path>.+)/'
      - "/cd: can't cd to (?<path>.+)/"
    test: already-there
  examples:
    - {
        run: cd web && npm test,
        dir: apps/web,
        prints: "zsh:cd:1: no such file or directory: web",
        says: "in `apps/web`",
      }
    - { run: cd web/ && ls, dir: web, prints: "bash: line 1: cd: web/: No such file or directory" }
    - { run: cd web && ls, dir: cobweb, prints: "bash: line 1: cd: web: No such file or directory", acts: false }

- id: path-from-above
  say: You are in <dir>, not in the project's root, so <path> is at <found>. Use that, or `cd` to <base> first.
  why: The path was written from a folder above the one that the command ran in.
  after:
    output: &missing
      - '/: (?<path>[^:\n]+): No such file or directory/'
      - '/: (cannot \w+( to)?|can.t open file) [''‘"](?<path>[^''’"\n]+)[''’"][^:\n]*: (\[Errno 2\] )?No such file or directory/'
      - "/sed: can't read (?<path>[^:\\n]+): No such/"
      - '/: [''‘](?<path>[^''’\n]+)[''’]: No such file or directory/'
      - "/: no such file or directory: (?<path>.+)/"
      - "/cd: can't cd to (?<path>.+)/"
      - '/sh: \d+: (?<path>\S*/\S+): not found/'
      - "/could not open directory '(?<path>[^'\\n]+)': No such/"
      - "/pathspec '(?<path>[^'\\n]+)' did not match/"
      - "/ambiguous argument '(?<path>[^'\\n]+)': unknown revision or path/"
      - "/Cannot find module '(?<path>[^'\\n]+\\.[cm]?[jt]sx?)'/"
      - '/error: Module not found "(?<path>[^"\n]+)"/'
      - '/stat (?<path>\S+): (directory not found|no such file)/'
      - '/ERROR: file or directory not found: (?<path>\S+)/'
      - "/No such file or directory: '(?<opened>[^'\\n]+)'/"
      - "/ENOENT: no such file or directory, \\w+ '(?<opened>[^'\\n]+)'/"
    test: path-from-above
  examples:
    - run: cat docs/guide.md
      dir: api
      prints: "cat: docs/guide.md: No such file or directory"
      if: { file: docs/guide.md }
      says: "`api`, not in the project's root, so `docs/guide.md` is at `../docs/guide.md`"
    - run: git add apps/api/a.ts
      dir: apps/api
      prints: "fatal: pathspec 'apps/api/a.ts' did not match any files"
      says: "is at `a.ts`. Use that, or `cd` to `../..`"
    - run: python3 tools/a.py
      dir: web
      prints: "python3: can't open file '/project/web/tools/a.py': [Errno 2] No such file or directory"
      if: { file: tools/a.py }
      says: "`../tools/a.py`"
    - run: pytest web/test_cart.py::test_total
      dir: web
      prints: "ERROR: file or directory not found: web/test_cart.py::test_total"
      exit: 4
      says: "at `test_cart.py`"
    - { run: cat docs/guide.md, dir: api, prints: "cat: docs/guide.md: No such file or directory", acts: false }
    - run: cat docs/guide.md || cat NOTES
      dir: api
      prints: "cat: docs/guide.md: No such file or directory\ncat: NOTES: No such file or directory"
      if: { file: docs/guide.md }
      acts: false

- id: path-misspelled
  say: There is no <path>; there is <found>.
  why: A file in the same folder has nearly that name.
  after:
    - { output: *missing, test: path-misspelled }
    - tool: [read, search]
      output: &unread
        - /File does not exist\.( Note|<|$)/
        - '/Path does not exist: (?<path>\S*[^\s.<])(\.? |\.?<|\.?$)/'
        - '/File not found: \S+\s*\z/'
        - "/ENOENT: no such file or directory/"
      test: path-misspelled
  examples:
    - run: cat src/parse.go
      prints: "cat: src/parse.go: No such file or directory"
      if: { file: [src/parser.go, src/lexer.go] }
      says: "there is `src/parser.go`"
    - { tool: read, path: ci.yml, prints: File does not exist., if: { file: ci.yaml }, says: "`ci.yaml`" }
    - { run: cat step2.sql, prints: "cat: step2.sql: No such file or directory", if: { file: step12.sql }, acts: false }
    - { run: rm cart.js, prints: "rm: cart.js: No such file or directory", if: { file: cart.ts }, acts: false }

- id: path-elsewhere
  say: There is no <path> here; there is <found>.
  why: The project has a file or folder of that name in one other place.
  after:
    - { output: *missing, test: path-elsewhere }
    - { tool: [read, search], output: *unread, test: path-elsewhere }
  examples:
    - run: cd web && npm test
      prints: "bash: line 1: cd: web: No such file or directory"
      if: { file: apps/web }
      says: "there is `apps/web`"
    - run: head /project/src/cart-total.ts
      prints: "head: cannot open '/project/src/cart-total.ts' for reading: No such file or directory"
      if: { file: src/cart/cart-total.ts }
    - { tool: read, path: guide.md, prints: File does not exist., if: { file: docs/guide.md }, says: "`docs/guide.md`" }
    - {
        run: cat api/index.ts,
        prints: "cat: api/index.ts: No such file or directory",
        if: { file: web/index.ts },
        acts: false,
      }
    - {
        run: cat api/cart.ts,
        prints: "cat: api/cart.ts: No such file or directory",
        if: { file: web/cart.ts },
        acts: false,
      }
    - {
        run: ls tests/shop/cart,
        prints: "ls: tests/shop/cart: No such file or directory",
        if: { file: src/shop/cart },
        acts: false,
      }
    - {
        run: ls cart.md shop.md,
        prints: "ls: cart.md: No such file or directory",
        if: { file: docs/cart.md },
        acts: false,
      }
    - {
        run: rm out/cart.md,
        prints: "rm: out/cart.md: No such file or directory",
        if: { file: docs/cart.md },
        acts: false,
      }

- id: manifest-elsewhere
  say: "<manifest> is in <found>, not here: `cd` there first."
  why: The program looks for its project in the folder that it runs in.
  after:
    - program: [npm, pnpm, yarn, bun]
      output:
        - /Could not read package\.json/
        - /No package\.json .*found in/
        - /Couldn't find a package\.json file/
        - /could not find a package\.json file/
      test: manifest-elsewhere
    - program: go
      output: [/go\.mod file not found/, /does not contain main module/, /cannot find main module/]
      test: manifest-elsewhere
    - program: [bundle, cargo, composer, docker, git, just, make, mix, mvn, poetry, swift, uv]
      output:
        - /Could not locate Gemfile/
        - /could not find `Cargo\.toml`/
        - /could not find a (composer\.json|pyproject\.toml) file/
        - /no configuration file provided/
        - "/fatal: not a git repository \\(or any/"
        - /No justfile found/
        - /no makefile found/
        - /Could not find a Mix\.Project/
        - /there is no POM in this directory/
        - /Could not find Package\.swift/
        - /No `pyproject\.toml` found/
      test: manifest-elsewhere
  examples:
    - run: go build ./...
      prints: "go: go.mod file not found in current directory or any parent directory; see 'go help modules'"
      if: { file: tools/go.mod }
      says: "`go.mod` is in `tools`"
    - run: cargo build
      prints: "error: could not find `Cargo.toml` in `/project` or any parent directory"
      if: { file: [core/Cargo.toml, core/cli/Cargo.toml] }
      says: "is in `core`, not"
    - run: cargo build
      prints: "error: could not find `Cargo.toml` in `/project` or any parent directory"
      if: { file: [a/Cargo.toml, b/Cargo.toml, c/Cargo.toml, d/Cargo.toml] }
      acts: false

- id: script-elsewhere
  say: "<script> is defined in <found>, not here: `cd` there first."
  why: Another folder's manifest has a script or target of that very name.
  after:
    program: &runners [npm, pnpm, yarn, bun, make, just]
    output: &no-script
      - '/Missing script: "?(?<script>[\w:./-]+)/'
      - '/Script not found "(?<script>[^"\n]+)"/'
      - '/Command "(?<script>[^"\n]+)" not found/'
      - '/find a script named "(?<script>[^"\n]+)"/'
      - "/No rule to make target [`'](?<script>[^'\\n]+)'\\./"
      - '/does not contain recipe `(?<script>[^`\n]+)`/'
    test: script-elsewhere
  examples:
    - run: npm run lint
      dir: docs
      prints: 'npm error Missing script: "lint"'
      if: { script: lint }
      says: "`lint` is defined in `..`"
    - {
        run: npm run lint --workspaces,
        dir: docs,
        prints: 'npm error Missing script: "lint"',
        if: { script: lint },
        acts: false,
      }

- id: script-misnamed
  say: There is no <script> here; there is <found>.
  why: The manifest has a script or target of a like name.
  after: { program: *runners, output: *no-script, test: script-misnamed }
  examples:
    - run: bun run typecheck
      prints: 'error: Script not found "typecheck"'
      if: { script: [build, "check:types"] }
      says: "there is `check:types`"
    - { run: make fmt, prints: "make: *** No rule to make target 'fmt'.  Stop.", if: { script: [all, format] } }
    - { run: bun run deploy, prints: 'error: Script not found "deploy"', if: { script: [build, dev] }, acts: false }
    - run: npm run biuld
      prints: "npm error Missing script: \"biuld\"\nnpm error Did you mean this?\nnpm error   npm run build"
      if: { script: build }
      acts: false

- id: local-program
  say: <program> is not on the PATH; the project has it at <found>.
  why: A project's own programs are on the PATH only behind its package manager, or in its activated environment.
  after:
    output:
      - '/: command not found: (?<program>[\w.-]+)$/'
      - '/sh: ((line )?\d+: )?(?<program>[\w.-]+): (command )?not found/'
    test: local-program
  examples:
    - run: tsc --noEmit
      dir: web
      prints: "zsh:1: command not found: tsc"
      exit: 127
      if: { file: node_modules/.bin/tsc }
      says: "`../node_modules/.bin/tsc`"
    - { run: ruff check, prints: "bash: line 1: ruff: command not found", exit: 127, if: { file: .venv/bin/ruff } }
    - { run: ruff check, prints: "bash: line 1: ruff: command not found", exit: 127, acts: false }

- id: not-executable
  say: <path> lacks the execute bit. Give it to its interpreter, which leaves its mode as it is.
  why: The shell says "Permission denied", which reads as if a sandbox or an owner stood in the way.
  after:
    output: ['/: permission denied: (?<path>\S+)/', '/: (?<path>\S+): Permission denied/']
    test: not-executable
  examples:
    - run: ./ship.sh
      prints: "bash: line 1: ./ship.sh: Permission denied"
      exit: 126
      if: { file: ship.sh, not: { program: ./ship.sh } }
    - { run: cat ship.sh, prints: "cat: ship.sh: Permission denied", if: { file: ship.sh }, acts: false }

- id: variable-in-dotenv
  say: <variable> is assigned in <found>, which this command did not load. If it is meant for this, start with <load>.
  why: A shell does not read a dotenv file by itself. Only the names in the file are looked at.
  after:
    output:
      - '/\b(?<variable>[A-Z][A-Z\d_]{2,})\W{0,2} (environment variable )?(is )?not set/'
      - '/\b(?<variable>[A-Z][A-Z\d_]{2,})\W{0,2} (environment variable )?is required/'
      - '/\b(?<variable>[A-Z][A-Z\d_]{2,})\W{0,2} must be set/'
      - '/\b(?<variable>[A-Z][A-Z\d_]{2,}): unbound variable/'
      - "/KeyError: '(?<variable>[A-Z][A-Z\\d_]{2,})'/"
      - '/nvironment variable( not found)?:? \W?(?<variable>[A-Z][A-Z\d_]{2,})/'
    test: variable-in-dotenv
  examples:
    - run: ./migrate
      prints: "Error: SHOP_URL is not set"
      if: { file: .env, variable: SHOP_URL }
      says: "`set -a; . ./.env; set +a`"
    - { run: ./migrate, prints: "Error: SHOP_URL is not set", if: { file: .env, variable: PORT }, acts: false }
