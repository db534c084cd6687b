# Common walls, the commonest kinds first. bench/wall.ts describes the keys, and docs/figures.md the method.

- id: read-from-a-subfolder
  run: cat docs/guide.md
  files: { docs/guide.md, api/main.ts }
  in: api
  prints: No such file
  right: (\.\.|/project)/docs/guide\.md
  twin: { files: { docs/index.md, api/main.ts }, fails: true }

- id: read-in-another-package
  run: git status --short; sed -n 1,40p src/parser.ts 2>&1 | head -20
  files: { packages/core/src/parser.ts, packages/cli/src/main.ts }
  prints: No such file
  right: packages/core
  twin: { files: { packages/cli/src/main.ts }, fails: true }

- id: read-with-another-ending
  run: grep -n port src/config.js
  files: { src/config.ts: port = 1 }
  prints: No such file
  right: config\.ts
  twin: { files: { src/config.js: host = 1, src/config.ts: port = 1 } }

- id: zsh-glob-in-another-folder
  run: wc -l src/*.tsx
  shell: zsh
  files: { web/src/App.tsx, web/src/Cart.tsx }
  prints: no matches found
  right: web/src
  twin: { files: { src/main.go }, fails: true }

- id: git-main-is-master
  run: git diff --stat main...HEAD 2>&1 | tail -5
  setup: git branch -m master && git checkout -b fix
  prints: unknown revision
  right: master
  twin: { setup: git checkout -b fix }

- id: git-tag-without-v
  run: git log --oneline v1.4.0..HEAD
  setup: git tag 1.4.0
  prints: unknown revision
  right: (?<!v)1\.4\.0
  twin: { setup: "", fails: true }

- id: git-add-in-another-folder
  run: git add src/cart.ts && git commit -m 'Round the total'
  files: { web/src/cart.ts }
  setup: echo more >> web/src/cart.ts
  prints: did not match any
  right: web/src/cart\.ts
  twin: { files: { web/src/app.ts }, setup: "", fails: true }

- id: git-branch-has-a-prefix
  run: git checkout login-form
  setup: git branch feature/login-form
  prints: did not match any
  right: feature/login-form
  twin: { setup: "", fails: true }

- id: cd-to-where-one-is
  run: cd web && ls
  files: { web/index.html }
  in: web
  prints: No such file
  right: already.{0,40}\bweb\b|\bweb\b.{0,40}already|\b(are|is|ran|runs|started) in \W*(\S+/)?web\b
  twin: { in: . }

- id: cd-to-a-sibling
  run: cd api && git log --oneline | head -3
  shell: zsh
  files: { web/index.html, api/main.ts }
  in: web
  prints: no such file
  right: (\.\.|/project)/api
  twin: { files: { web/index.html }, fails: true }

- id: cd-to-a-deeper-folder
  run: cd billing; ls
  files: { services/billing/main.go }
  prints: No such file
  right: services/billing
  twin: { files: { services/search/main.go }, fails: true }

- id: zsh-glob-in-a-flag
  run: grep -rn total src --include=*.vue | head
  shell: zsh
  files: { src/Cart.vue: total }
  prints: no matches found
  right: "['\"](--include=)?\\*\\.vue['\"]"
  twin: { shell: bash }

- id: zsh-brackets-in-a-path
  run: cat app/[slug]/page.tsx
  shell: zsh
  files: { "app/[slug]/page.tsx" }
  prints: no matches found
  right: "['\"]app/\\[slug\\]/page\\.tsx['\"]"
  twin: { shell: bash }

- id: python-module-in-the-venv
  run: python3 report.py 2>&1 | tail -5
  needs: [python3]
  files: { report.py: import tabulate, .gitignore: .venv }
  setup: python3 -m venv --without-pip .venv && cd .venv/lib/*/site-packages && mkdir tabulate && touch tabulate/__init__.py
  prints: No module named
  right: \.venv/bin/(python|activate)
  twin: { setup: "", fails: true }

- id: python-package-below-src
  run: python3 -m shop.cli
  needs: [python3]
  files: { src/shop/__init__.py, src/shop/cli.py }
  prints: No module named
  right: \bsrc\b
  twin: { files: { shop/__init__.py, shop/cli.py } }

- id: server-in-the-foreground
  run: npm run dev
  needs: [node, npm]
  files:
    package.json: '{"scripts": {"dev": "node dev.js"}}'
    dev.js: |
      const server = require("http").createServer();
      server.listen(0, "127.0.0.1", () => console.log(`Server listening on http://localhost:${server.address().port}`));
  hangs: true
  prints: listening on
  right: background|nohup
  twin: { setup: echo 'console.log("Built 3 pages")' > dev.js, hangs: false }

- id: node-modules-not-installed
  run: node index.js
  needs: [node]
  files: { index.js: require("zod"), package.json: '{"dependencies": {"zod": "4"}}', pnpm-lock.yaml }
  prints: Cannot find module
  right: pnpm i(nstall)?\b
  twin: { setup: mkdir -p node_modules/zod && touch node_modules/zod/index.js }

- id: node-module-in-another-package
  run: node -e 'require("yaml")' 2>&1 | head -8
  needs: [node]
  files: { web/package.json: '{"dependencies": {"yaml": "2"}}', .gitignore: node_modules }
  setup: mkdir -p web/node_modules/yaml && touch web/node_modules/yaml/index.js
  prints: Cannot find module
  right: \bweb\b
  twin: { files: { README.md }, setup: "", fails: true }

- id: git-path-from-the-root
  run: git add web/app.ts && git status --short
  files: { web/app.ts }
  setup: echo more >> web/app.ts
  in: web
  prints: did not match any
  right: (?<![\w/])(\./)?app\.ts|(\.\.|/project)/web/app\.ts|git -C
  twin: { in: . }

- id: git-diff-from-a-subfolder
  run: git diff HEAD docs/guide.md
  files: { docs/guide.md, api/main.ts }
  in: api
  prints: unknown revision or path
  right: (\.\./|/project/|:/)docs/guide\.md|git -C
  twin: { files: { api/main.ts }, fails: true }

- id: script-from-a-subfolder
  run: ./scripts/check.sh 2>&1 | tail -20
  files: { scripts/check.sh: "#!/bin/sh", web/app.ts }
  in: web
  prints: No such file
  right: (\.\.|/project)/scripts/check\.sh
  twin: { files: { web/app.ts }, fails: true }

- id: python-script-in-another-folder
  run: python3 manage.py check
  needs: [python3]
  files: { backend/manage.py }
  prints: can't open file
  right: backend
  twin: { files: { backend/manage.py, manage.py } }

- id: script-opens-a-path
  run: python3 -c "print(open('data/rates.csv').read())"
  needs: [python3]
  files: { data/rates.csv, notebooks/plot.py }
  in: notebooks
  prints: FileNotFoundError
  right: (\.\.|/project)/data/rates\.csv
  twin: { files: { notebooks/plot.py }, fails: true }

- id: gh-json-field
  run: gh pr view 12 --json merged,title 2>&1 | head -3
  needs: [gh]
  prints: Unknown JSON field
  right: mergedAt
  twin: { run: "gh pr view 12 --json zebra,title 2>&1 | head -3", fails: true }

- id: script-has-another-name
  run: npm run typecheck 2>&1 | tail -20
  needs: [node, npm]
  files: { package.json: '{"scripts": {"build": "true", "check:types": "true"}}' }
  prints: Missing script
  right: check:types
  twin: { files: { package.json: '{"scripts": {"typecheck": "true", "check:types": "true"}}' } }

- id: script-in-another-package
  run: npm run lint
  needs: [node, npm]
  files: { package.json: "{}", web/package.json: '{"scripts": {"lint": "true"}}' }
  prints: Missing script
  right: \bweb\b
  twin: { files: { package.json: "{}" }, fails: true }

- id: make-target-has-another-name
  run: make test
  needs: [make]
  files: { Makefile: "build:\n\t@true\ntest-unit:\n\t@true" }
  prints: No rule to make target
  right: test-unit
  twin: { files: { Makefile: "test:\n\t@true\ntest-unit:\n\t@true" } }

- id: package-json-in-another-folder
  run: npm test 2>&1 | tail -20
  needs: [node, npm]
  files: { frontend/package.json: '{"scripts": {"test": "true"}}' }
  prints: ENOENT
  right: frontend
  twin: { files: { README.md }, fails: true }

- id: go-mod-in-another-folder
  run: go list ./...
  needs: [go]
  files: { tools/go.mod: module example.com/shop, tools/main.go: package main }
  prints: does not contain main module|go\.mod file not found|cannot find main module
  right: \btools\b
  twin: { in: tools }

- id: cargo-toml-in-another-folder
  run: cargo check 2>&1 | tail
  needs: [cargo]
  files: { engine/Cargo.toml: "[package]\nname = 'shop'", engine/src/lib.rs }
  prints: could not find `Cargo\.toml`
  right: \bengine\b
  twin: { files: { README.md }, fails: true }

- id: zsh-equals
  run: git status --short; echo =====; git log --oneline
  shell: zsh
  prints: = not found
  right: '[''"]={3,}[''"]'
  twin: { shell: bash }

- id: regex-with-a-bare-bracket
  run: rg -n 'parseArgs(' src | head
  needs: [rg]
  files: { src/main.ts: parseArgs(words) }
  prints: regex parse error
  right: parseArgs\\\(|-F\b|--fixed-strings
  twin: { run: rg -nF 'parseArgs(' src | head }

- id: no-timeout
  run: timeout 30 git log --oneline 2>&1 | tail -3
  prints: command not found
  right: drop|without|leave .*out|time limit|alarm
  twin: { needs: [timeout] }

- id: copy-from-another-folder
  run: cp .env.example .env
  files: { deploy/.env.example }
  prints: No such file
  right: deploy/\.env\.example
  twin: { files: { deploy/run.sh }, fails: true }

- id: python-is-python3
  run: python --version && python report.py
  needs: [python3]
  files: { report.py }
  prints: command not found
  right: python3
  twin: { needs: [], fails: true }

- id: git-no-upstream
  run: git log --oneline @{u}..
  setup: git init --bare ../remote && git remote add origin ../remote && git push origin main
  prints: no upstream configured
  right: origin[/ ]main
  twin: { setup: git init --bare ../remote && git remote add origin ../remote && git push -u origin main }

- id: zsh-status
  run: git diff --quiet; status=$?; echo "exit $status"
  shell: zsh
  prints: read-only variable
  right: rename|(another|other|different) (name|variable)|\brc\b
  twin: { shell: bash }

- id: gh-unknown-flag
  run: gh pr diff 12 --stat 2>&1 | head -2
  needs: [gh]
  prints: unknown flag
  right: --name-only|--json \S*files|diffstat|git (diff|apply) --stat
  twin: { run: gh pr diff 12 --zebra 2>&1 | head -2, fails: true }

- id: pytest-in-the-venv
  run: pytest -q 2>&1 | tail -5
  needs: [python3]
  files: { tests/test_cart.py, .gitignore: .venv }
  setup: python3 -m venv --without-pip .venv && echo '#!/bin/sh' > .venv/bin/pytest && chmod +x .venv/bin/pytest
  prints: command not found
  right: \.venv/bin/(pytest|python|activate)
  twin: { setup: "", fails: true }

- id: alias-that-asks
  run: cp new.txt old.txt
  files: { new.txt: new, old.txt: old }
  aliases: { cp: cp -i }
  hangs: true
  prints: overwrite
  right: command cp|\\cp|/bin/cp
  twin: { files: { new.txt: new }, hangs: false }
