# Packages that Node cannot find.

- id: no-node-modules
  say: There is no `node_modules` here yet. Run <install> beside <lock> first.
  why: A fresh clone or worktree has a lockfile, and nothing installed.
  after:
    - program: [node, npm, pnpm, yarn, tsx]
      output: "/Cannot find (module|package) '(@[\\w.-]+/)?[\\w-]+'/"
      test: nothing-installed
    - output: '/^sh: ((line )?\d+: )?(?<program>[\w.-]+): (command )?not found/'
      test: nothing-installed
  examples:
    - run: npm test
      prints: "sh: 1: vitest: not found"
      exit: 127
      if: { file: package-lock.json, not: { file: node_modules } }
      says: "`npm ci`"
    - run: node app.js
      prints: "Error: Cannot find module 'zod'"
      if: { file: pnpm-lock.yaml, not: { file: node_modules } }
      says: "`pnpm install`"
    - {
        run: node app.js,
        prints: "Error: Cannot find module 'zod'",
        if: { file: [yarn.lock, node_modules] },
        acts: false,
      }

- id: script-outside-project
  say: >-
    The project has <module>, but Node looks for packages from the script's folder, and <script> is outside the project.
    Put the script inside it, or pass it on standard input.
  why: Packages are resolved from the file that imports them, whatever the working directory.
  after:
    program: [node, tsx]
    output: &unresolved "/Cannot find (module|package) '(?<module>(@[\\w.-]+/)?[\\w-][\\w.-]*)[/']/"
    test: script-outside
  examples:
    - run: node /tmp/try.mjs
      prints: "Error [ERR_MODULE_NOT_FOUND]: Cannot find package 'zod' imported from /tmp/try.mjs"
      if: { file: node_modules/zod }
    - run: node /project/try.mjs
      prints: "Error [ERR_MODULE_NOT_FOUND]: Cannot find package 'zod' imported from /project/try.mjs"
      if: { file: node_modules/zod }
      acts: false

- id: module-in-package
  say: "<module> is installed in <found>, not here: `cd` there first."
  why: An inline script sees only the packages of the folder that it runs in, and of those above.
  after: { program: [node, tsx], output: *unresolved, test: module-in-package }
  examples:
    - run: node -e "require('zod')"
      prints: "Error: Cannot find module 'zod'"
      if: { file: [web/node_modules, web/node_modules/zod] }
      says: "in `web`"
    - {
        run: node -e "require('zod')",
        prints: "Error: Cannot find module 'zod'",
        if: { file: web/node_modules },
        acts: false,
      }
