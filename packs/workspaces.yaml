# The packages of a workspace, and their scripts.

- id: package-misnamed
  say: There is no package <package>; there is <found>.
  why: A filter takes the name in a package's manifest, which need not be that of its folder.
  after:
    program: [npm, pnpm, yarn, bun, turbo, cargo]
    output:
      - "/No package found with name '(?<package>[^'\\n]+)'/"
      - '/package ID specification `(?<package>[\w-]+)` did not match/'
      - /^No projects matched the filters/
      - /^npm (error|ERR!) No workspaces found/
      - "/^error: No packages matched the filter/"
    test: package-misnamed
  examples:
    - run: pnpm --filter shop-web test
      prints: &unmatched No projects matched the filters in "/project"
      if: { package: ["@shop/web", "@shop/api"] }
      says: There is no package `shop-web`; there is `@shop/web`.
    - run: pnpm build --filter=@repo/web
      prints: "  x No package found with name '@repo/web' in workspace"
      if: { package: ["@shop/web", "@shop/web-tools"] }
      says: there is `@shop/web`.
    - run: npm test -w cart
      prints: "npm error No workspaces found:\nnpm error   --workspace=cart"
      if: { package: ["@shop/cart"] }
    - run: cargo test -p core
      prints: "error: package ID specification `core` did not match any packages"
      if: { package: [shop-core, shop-cli] }
      says: there is `shop-core`.
    - run: cargo test -p shop-cor
      prints: "error: package ID specification `shop-cor` did not match any packages\n\nhelp: a package with a similar name exists: `shop-core`"
      if: { package: shop-core }
      acts: false
    - { run: pnpm --filter billing test, prints: *unmatched, if: { package: "@shop/web" }, acts: false }
    - { run: "pnpm --filter 'web*' test", prints: *unmatched, if: { package: "@shop/web" }, acts: false }

- id: package-script-misnamed
  say: <package> has no script <script>; it has <found>.
  why: The package that the command is aimed at has a script of a like name.
  after:
    program: &managers [npm, pnpm, yarn, bun]
    output: &no-script
      - '/None of the selected packages has a "(?<script>[^"\n]+)" script/'
      - '/Missing script: "?(?<script>[\w:./-]+)/'
      - '/(Script not found|find a script named) "(?<script>[^"\n]+)"/'
      - '/Command "(?<script>[^"\n]+)" not found/'
    test: package-script-misnamed
  examples:
    - run: pnpm --filter web typecheck
      prints: &no-typecheck ' ERR_PNPM_RECURSIVE_RUN_NO_SCRIPT  None of the selected packages has a "typecheck" script'
      if: { script: [build, "check:types"] }
      says: "`web` has no script `typecheck`; it has `check:types`."
    - { run: npm --prefix ui test, prints: 'npm error Missing script: "test"', if: { script: "test:unit" } }
    - { run: pnpm --filter web typecheck, prints: *no-typecheck, if: { script: build }, acts: false }
    - { run: pnpm -r typecheck, prints: *no-typecheck, if: { script: "check:types" }, acts: false }

- id: script-in-root
  say: <package> has no script <script>, but the project's root has. Run it in <found>, without naming a package.
  why: Some scripts are defined once for a whole workspace.
  after: { program: *managers, output: *no-script, test: script-in-root }
  examples:
    - { run: pnpm --filter web typecheck, prints: *no-typecheck, if: { script: typecheck }, says: Run it in `.` }
    - { run: pnpm --filter web typecheck, prints: *no-typecheck, if: { script: build }, acts: false }

- id: script-is-program
  say: <script> is an installed program, and no script of <package>. Put `exec` in front of it, in place of any `run`.
  why: Behind a filter, the name is looked for only among the scripts.
  after: { program: [npm, pnpm], output: *no-script, test: script-is-program }
  examples:
    - run: pnpm --filter web shoplint src
      prints: &no-shoplint ' ERR_PNPM_RECURSIVE_RUN_NO_SCRIPT  None of the selected packages has a "shoplint" script'
      if: { file: node_modules/.bin/shoplint }
    - { run: pnpm --filter web shoplint src, prints: *no-shoplint, acts: false }
