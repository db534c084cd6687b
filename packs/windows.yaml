# Bash typed into PowerShell, and PowerShell typed into Git Bash.

- id: powershell-and
  say: >-
    When PowerShell says that `&&` or `||` "is not a valid statement separator", it is version 5. Separate commands with
    `;`, or write `first; if ($?) { second }` where the second must not run after a failure.
  why: Windows PowerShell 5.1 has no `&&` or `||`.
  after:
    output:
      - The token '&&' is not a valid statement separator
      - The token '||' is not a valid statement separator
    line: /&&|\|\|/
  onlyFix: true # Nothing ran, so whatever else differs in the next call is beside the point.
  examples:
    - run: cd web && npm test
      prints: |-
        At line:1 char:8
        The token '&&' is not a valid statement separator in this version.
    - run: ./build.ps1
      prints: |-
        At build.ps1:4 char:8
        The token '&&' is not a valid statement separator in this version.
      acts: false

- id: powershell-assignment
  say: >-
    When PowerShell does not recognise `NAME=value` or `export`, set the variable its way, and keep it: `$env:NAME =
    "value"; command`. It stays set for the rest of that shell.
  why: PowerShell takes an assignment in front of a command for the name of a program.
  after:
    output: /The term '(\w+=[^'\n]*|export)' is not\s+recognized/
  onlyFix: true
  examples:
    - run: APP_ENV=test npm start
      prints: "APP_ENV=test : The term 'APP_ENV=test' is not recognized as the name of a cmdlet, function, script file, or operable program."
    - run: export A=1
      prints: "export : The term 'export' is not recognized as the name of a cmdlet, function, script file, or operable program."
    - run: cart --mode=a
      prints: "cart : The term 'cart' is not recognized as the name of a cmdlet, function, script file, or operable program."
      acts: false

- id: powershell-policy
  say: >-
    When PowerShell says that `npm.ps1` or the like "cannot be loaded", its execution policy blocks scripts. Call the
    `.cmd` file beside it, such as `npm.cmd`, `npx.cmd` or `pnpm.cmd`, and leave the policy as it is.
  why: >-
    Node's tools install a `.ps1` and a `.cmd` launcher, and PowerShell prefers the one that its default policy forbids.
  after:
    output: /[\\/](?<name>[\w-]+)\.ps1\s+cannot\s+be\s+loaded/
    command: <name> ...
  examples:
    - run: npm test
      prints: File C:\Program Files\nodejs\npm.ps1 cannot be loaded because running scripts is disabled on this system.
    - run: ./build.ps1
      prints: File C:\shop\build.ps1 cannot be loaded because running scripts is disabled on this system.
      acts: false

- id: powershell-unix
  say: >-
    When PowerShell does not recognise a Unix command or flag, use its own: `Select-String` for `grep`, `Select-Object
    -First N` or `-Last N` for `head` and `tail`, `Get-Command` for `which`, `Get-ChildItem -Force` for `ls -la`,
    `New-Item` for `touch`, `-replace` for `sed`.
  why: PowerShell lacks most Unix commands, and its `ls` is an alias with other flags.
  after:
    output:
      - /The term '(grep|head|tail|which|touch|sed)' is not\s+recognized/
      - "/^(Get-ChildItem|ls) ?: A parameter cannot be found that matches parameter name '[la]{2}h?'/"
  examples:
    - run: git log | head -5
      prints: "head : The term 'head' is not recognized as the name of a cmdlet, function, script file, or operable program."
    - { run: ls -la, prints: "Get-ChildItem : A parameter cannot be found that matches parameter name 'la'." }
    - run: cargo test
      prints: "cargo : The term 'cargo' is not recognized as the name of a cmdlet, function, script file, or operable program."
      acts: false

- id: powershell-heredoc
  say: >-
    When PowerShell refuses `<<`, it has no heredocs. Pipe a here-string instead: `@'` on a line of its own, the text,
    and then `'@ | python -` at the start of a line.
  why: PowerShell reserves `<`, so it cannot parse a heredoc.
  after:
    output:
      - Missing file specification after redirection
      - The '<' operator is reserved for future use
    line: "<<"
  onlyFix: true
  examples:
    - run: |-
        python - <<'PY'
        print(1)
        PY
      prints: |-
        At line:1 char:11
        Missing file specification after redirection operator.
    - run: make >
      prints: |-
        At line:1 char:7
        Missing file specification after redirection operator.
      acts: false

- id: git-bash-paths
  say: >-
    When an error shows a Windows path without its backslashes, such as `C:Usersme`, the shell is bash, which removed
    them. Write the path with forward slashes, as in `C:/Users/me`, or quote it.
  why: In Git Bash a backslash outside quotes is an escape.
  after: { test: backslashes-lost }
  examples:
    - { run: cd C:\Users\me\shop, prints: "/usr/bin/bash: line 1: cd: C:Usersmeshop: No such file or directory" }
    - run: cd C:\Users\me\shop
      prints: "cd : Cannot find path 'C:\\Users\\me\\shop' because it does not exist."
      acts: false

- id: git-bash-path-conversion
  say: >-
    Git Bash took <typed> for a path, and put its own folder in front. Put `MSYS_NO_PATHCONV=1` in front of the command
    to pass the argument as typed.
  why: Git Bash converts every argument that starts with a slash before it starts a Windows program.
  after:
    output: '/[A-Z]:/Program Files/Git(?<typed>/[\w.-]*\w)/'
    test: path-converted
  examples:
    - run: docker run -w /app node ls
      prints: "docker: Error response from daemon: the working directory 'C:/Program Files/Git/app' is invalid"
      says: "`/app`"
    - run: git -C shop/etc pull
      prints: "fatal: bad config line 1 in file C:/Program Files/Git/etc/gitconfig"
      acts: false

- id: git-bash-cmdlets
  say: >-
    When bash does not find a cmdlet such as `Get-ChildItem` or `Select-String`, the shell is not PowerShell, even on
    Windows. Use `ls`, `grep` and the like, or `powershell -Command '...'`.
  why: Some hosts run commands in Git Bash on Windows.
  after:
    output:
      - '/^(zsh|\(eval\)):(\d+:)? command not found: (?<word>\S+)/'
      - '/^\S*sh: ((line )?\d+: )?(?<word>\S+): (command )?not found/'
    where:
      word: /^(Get|Set|New|Remove|Select|Test|Write|Copy|Move|Where|ForEach|Out|Start|Stop|Invoke)-[A-Z]\w+$/
  examples:
    - { run: Get-ChildItem src, prints: "/usr/bin/bash: line 1: Get-ChildItem: command not found", exit: 127 }
    - run: docker-compose up
      prints: "/usr/bin/bash: line 1: docker-compose: command not found"
      exit: 127
      acts: false
