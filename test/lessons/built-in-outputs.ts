import { fails, search } from "./calls.ts";

const zsh = (command, said) => fails(command, `(eval):1: ${said}`);
const codex = (command, output, options = undefined) => {
  const call = fails(command, output);
  return { ...call, tool: "exec_command", action: { ...call.action, options } };
};
const below = (dir, command, output, tool = "Bash") => ({ ...fails(command, output, 1, dir), tool });
const hangs = (command, output) => fails(command, output, null);
const searchFails = (output) => ({ ...search("cart"), status: "thrown", output });
const unknownTerm = (command, term) =>
  fails(
    command,
    `${term} : The term '${term}' is not recognized as the name of a cmdlet, function, script file, or operable program.`,
  );
const policy = (command, path) =>
  fails(command, `File ${path} cannot be loaded because running scripts is disabled on this system.`);

const GO_CACHE = "open /Users/dev/Library/Caches/go-build/3e/3e23e81600-d: operation not permitted";
const NO_PORT = "panic: httptest: failed to listen on a port: listen tcp6 [::1]:0: bind: operation not permitted";
const NO_LOCK = "fatal: Unable to create '/project/.git/index.lock': Operation not permitted";
const NO_HOST = "fatal: unable to access 'https://example.com/shop.git/': Could not resolve host: example.com";
const WATCHING =
  " Test Files  4 passed (4)\n\n PASS  Waiting for file changes...\n       press h to show help, press q to quit";

/** For each built-in lesson: calls that it answers, each with the texts of its changes, and look-alikes that it must not. */
export const OUTPUTS = {
  "zsh-glob": {
    answers: [
      [zsh("grep -rn cart . --include=*.ts", "no matches found: --include=*.ts"), "'--include=*.ts'"],
      [fails("git add app/[id]/page.tsx", "zsh:1: no matches found: app/[id]/page.tsx"), "'app/[id]/page.tsx'"],
      [
        zsh("gh api repos/a/b/pulls?state=open", "no matches found: repos/a/b/pulls?state=open"),
        "'repos/a/b/pulls?state=open'",
      ],
      [zsh("rm logs/*.txt", "no matches found: logs/*.txt")],
    ],
    misses: [
      fails("apt show cart", "E: no matches found: cart"),
      fails("npm test", "  expected 'zsh:1: no matches found: x'"),
    ],
  },
  "zsh-equals": {
    answers: [
      [zsh("make; echo ====", "=== not found"), "'===='"],
      [zsh('[ "$a" == b ] && make', "= not found"), "'=='"],
    ],
    misses: [zsh("which cart", "cart not found")],
  },
  "zsh-status": {
    answers: [[fails("make; status=$?", "zsh:1: read-only variable: status")]],
    misses: [fails("UID=1 make", "bash: line 1: UID: readonly variable")],
  },
  "zsh-path": {
    answers: [[zsh('for path in a b; do git log "$path"; done', "command not found: git")]],
    misses: [
      zsh("cart --path=src", "command not found: cart"),
      fails("path=a; cart", "bash: line 1: cart: command not found"),
    ],
  },
  "escaped-bang": {
    answers: [
      [
        fails(
          "jq 'select(.a != null)' a.json",
          "jq: error: syntax error, unexpected INVALID_CHARACTER at <top-level>, line 1:\nselect(.a \\!= null)\njq: 1 compile error",
        ),
      ],
    ],
    misses: [
      fails(
        "jq 'select(.a \\!= null)' a.json",
        "jq: error: syntax error, unexpected INVALID_CHARACTER\nselect(.a \\!= null)",
      ),
    ],
  },
  "backticks-in-quotes": {
    answers: [[fails('gh pr create --body "Adds `cart` to the shop"', "zsh:1: command not found: cart")]],
    misses: [
      fails('echo "`cart --version`"', "zsh:1: command not found: cart"),
      zsh('gh pr create --body "Adds `cart`"', "command not found: gh"),
    ],
  },
  "bsd-sed-in-place": {
    answers: [
      [fails("sed -i 's/a/b/' README.md", 'sed: 1: "README.md": invalid command code R'), "-i ''"],
      [fails("sed -i 's/a b/c/' cart.ts", 'sed: 1: "cart.ts": command c expects \\ followed by text'), "-i ''"],
    ],
    misses: [
      fails("sed -i '' 's/a/b' x", 'sed: 1: "s/a/b": unterminated substitute in regular expression'),
      fails("sed -i 's/a/b' x", "sed: -e expression #1, char 5: unterminated `s' command"),
    ],
  },
  "bsd-sed-script": {
    answers: [
      [fails("sed -i '' '3a import x' a.py", 'sed: 1: "3a import x": command a expects \\ followed by text')],
      [fails("sed -n '/a/{n;p}' a.py", 'sed: 1: "/a/{n;p}": extra characters at the end of p command')],
    ],
    misses: [fails("sed -n package.json", 'sed: 1: "package.json": extra characters at the end of p command')],
  },
  "bsd-cat": {
    answers: [[fails("head a.go | cat -A", "cat: illegal option -- A\nusage: cat [-belnstuv] [file ...]"), "-vet"]],
    misses: [fails("cat -Z a.go", "cat: illegal option -- Z"), fails("./show.sh", "cat: illegal option -- A")],
  },
  "bsd-grep": {
    answers: [
      [
        fails(
          "git log | grep -oP '#\\d+'",
          "grep: invalid option -- P\nusage: grep [-abcdDEFGHhIiJLlMmnOopqRSsUVvwXxZz]",
          2,
        ),
      ],
    ],
    misses: [fails("grep -j a b", "grep: invalid option -- 'j'", 2)],
  },
  "bsd-date": {
    answers: [
      [
        fails(
          "date -d yesterday +%F",
          "date: illegal option -- d\nusage: date [-jnRu] [-I[date|hours|minutes|seconds]]",
        ),
      ],
    ],
    misses: [fails("date -d soon", "date: invalid date 'soon'")],
  },
  "bsd-stat": {
    answers: [
      [fails("stat -c %s a.go", "stat: illegal option -- c\nusage: stat [-FLnq] [-f format | -l | -r | -s | -x]")],
    ],
    misses: [fails("stat -x a.go", "stat: invalid option -- 'x'")],
  },
  "bsd-readlink": {
    answers: [[fails("readlink -f bin/cart", "readlink: illegal option -- f\nusage: readlink [-n] [file ...]")]],
    misses: [fails("readlink -x bin/cart", "readlink: invalid option -- 'x'")],
  },
  "bsd-head": {
    answers: [[fails("head -n -1 a.csv", "head: illegal line count -- -1")]],
    misses: [fails("head -n all a.csv", "head: illegal line count -- all")],
  },
  "bsd-xargs": {
    answers: [
      [fails("git ls-files | xargs -d '\\n' wc -l", "xargs: illegal option -- d\nusage: xargs [-0opt] [-E eofstr]")],
    ],
    misses: [fails("ls | xargs -J % cp % a", "xargs: invalid option -- 'J'")],
  },
  "bsd-find": {
    answers: [[fails("find . -printf '%p\\n'", "find: -printf: unknown primary or operator")]],
    misses: [fails("find . -nmae a", "find: -nmae: unknown primary or operator")],
  },
  "bsd-awk": {
    answers: [
      [fails("awk 'match($0, /v([0-9]+)/, m) { print m[1] }' a", "awk: syntax error at source line 1\n context is", 2)],
    ],
    misses: [fails("awk '{ print $1 ' a", "awk: syntax error at source line 1\n context is", 2)],
  },
  "old-bash": {
    answers: [[fails("bash count.sh", "count.sh: line 3: declare: -A: invalid option", 2)]],
    misses: [fails("bash count.sh", "count.sh: line 3: declare: -Z: invalid option", 2)],
  },
  "no-timeout": {
    answers: [[zsh("timeout 60 npm test", "command not found: timeout"), "timeout 60"]],
    misses: [fails("timeout 60 cart", "timeout: failed to run command 'cart': No such file or directory", 127)],
  },
  "no-coreutils": {
    answers: [[fails("git log | tac", "bash: line 1: tac: command not found", 127), "tail -r"]],
    misses: [zsh("taco", "command not found: taco")],
  },
  "kept-directory": {
    answers: [
      [below("web", "cd web && npm test", "(eval):cd:1: no such file or directory: web", "bash")],
      [below("api", "cd web && npm test", "bash: line 1: cd: web: No such file or directory")],
      [below("apps/api", "git add apps/web/a.ts", "fatal: pathspec 'apps/web/a.ts' did not match any files")],
      [below("cmd/shop", "go test ./cmd/shop/...", "stat /project/cmd/shop/cmd/shop: directory not found")],
      [below("docs", "npm run lint", 'npm error Missing script: "lint"')],
    ],
    misses: [
      below(".", "cd web && npm test", "bash: line 1: cd: web: No such file or directory"),
      below("web", "cd /srv/web", "bash: line 1: cd: /srv/web: No such file or directory"),
      below("web", "python tools/a.py", "python: can't open file 'tools/a.py': [Errno 2] No such file or directory"),
      below("docs", "cd /project/web && npm run lint", 'npm error Missing script: "lint"'),
      below("docs", "npm run lint", 'npm error Missing script: "lint"', "bash"),
      below(
        "docs",
        "pnpm --filter api lint",
        'ERR_PNPM_RECURSIVE_RUN_NO_SCRIPT  None of the selected packages has a "lint" script',
      ),
    ],
  },
  "git-editor": {
    answers: [
      [hangs("git rebase --continue", "Vim: Warning: Output is not to a terminal"), "GIT_EDITOR=true"],
      [fails("git commit --amend", "error: Terminal is dumb, but EDITOR unset")],
    ],
    misses: [hangs("git fetch", ""), hangs("crontab -e", "Vim: Warning: Output is not to a terminal")],
  },
  pager: {
    answers: [[hangs("git log", "WARNING: terminal is not fully functional\nPress RETURN to continue")]],
    misses: [fails("./parse", "Error: unexpected token\n(END)")],
  },
  "watch-mode": {
    answers: [
      [hangs("npm test", WATCHING)],
      [hangs("npx tsc -w", "[10:00:01 AM] Found 0 errors. Watching for file changes.")],
    ],
    misses: [hangs("npm test", " RUN  v3.2.4 /project")],
  },
  "powershell-and": {
    answers: [
      [
        fails(
          "cd web && npm test",
          "At line:1 char:8\nThe token '&&' is not a valid statement separator in this version.",
        ),
      ],
    ],
    misses: [
      fails("./build.ps1", "At build.ps1:4 char:8\nThe token '&&' is not a valid statement separator in this version."),
    ],
  },
  "powershell-assignment": {
    answers: [[unknownTerm("APP_ENV=test npm start", "APP_ENV=test")], [unknownTerm("export A=1", "export")]],
    misses: [unknownTerm("cart --mode=a", "cart")],
  },
  "powershell-policy": {
    answers: [[policy("npm test", "C:\\Program Files\\nodejs\\npm.ps1"), "npm.cmd"]],
    misses: [policy("./build.ps1", "C:\\shop\\build.ps1")],
  },
  "powershell-unix": {
    answers: [
      [unknownTerm("git log | head -5", "head")],
      [fails("ls -la", "Get-ChildItem : A parameter cannot be found that matches parameter name 'la'.")],
    ],
    misses: [unknownTerm("cargo test", "cargo")],
  },
  "powershell-heredoc": {
    answers: [
      [
        fails(
          "python - <<'PY'\nprint(1)\nPY",
          "At line:1 char:11\nMissing file specification after redirection operator.",
        ),
      ],
    ],
    misses: [fails("make >", "At line:1 char:7\nMissing file specification after redirection operator.")],
  },
  "git-bash-paths": {
    answers: [
      [fails("cd C:\\Users\\dev\\shop", "/usr/bin/bash: line 1: cd: C:Usersdevshop: No such file or directory")],
    ],
    misses: [
      fails("cd C:\\Users\\dev\\shop", "cd : Cannot find path 'C:\\Users\\dev\\shop' because it does not exist."),
    ],
  },
  "git-bash-cmdlets": {
    answers: [[fails("Get-ChildItem src", "/usr/bin/bash: line 1: Get-ChildItem: command not found", 127)]],
    misses: [fails("docker-compose up", "/usr/bin/bash: line 1: docker-compose: command not found", 127)],
  },
  "sandbox-git": {
    answers: [[codex("git add a.go", NO_LOCK), "true"]],
    misses: [fails("git add a.go", NO_LOCK), codex("git add a.go", NO_LOCK, { unsandboxed: true })],
  },
  "sandbox-cache": {
    answers: [
      [codex("go vet ./...", GO_CACHE), "true"],
      [
        codex("uv sync", "error: failed to open file `/home/dev/.cache/uv/.lock`: Read-only file system (os error 30)"),
        "true",
      ],
    ],
    misses: [fails("go vet ./...", GO_CACHE), codex("chown root a", "chown: a: Operation not permitted")],
  },
  "sandbox-listen": {
    answers: [
      [codex("go test ./...", NO_PORT), "true"],
      [codex("npm start", "Error: listen EPERM: operation not permitted 0.0.0.0:3000"), "true"],
    ],
    misses: [
      fails("go test ./...", NO_PORT),
      codex("npm start", "Error: listen EADDRINUSE: address already in use :::3000"),
    ],
  },
  "sandbox-network": {
    answers: [
      [codex("git fetch", NO_HOST), "true"],
      [codex("gh pr view", "error connecting to api.github.com"), "true"],
    ],
    misses: [
      codex("git fetch", NO_HOST, { unsandboxed: true }),
      codex("npm start", "Error: getaddrinfo ENOTFOUND postgres"),
    ],
  },
  "search-tool-gone": {
    answers: [
      [searchFails("ENOENT: no such file or directory, posix_spawn '/opt/host/2.1.0/host'")],
      [searchFails("spawn /opt/host/vendor/rg ENOENT")],
    ],
    misses: [
      searchFails("Path does not exist: /project/lib"),
      fails("npm test", "Error: spawn /usr/bin/chromium ENOENT"),
    ],
  },
  "git-index-lock": {
    answers: [[fails("git checkout main", "fatal: Unable to create '/project/.git/index.lock': File exists.", 128)]],
    misses: [fails("git add a.go", NO_LOCK, 128)],
  },
};
