# What Codex's sandbox forbids.

- id: sandbox-git
  say: >-
    When git cannot create a file in `.git` ("Operation not permitted"), Codex's sandbox has made that folder read-only.
    No lock is stale. Ask to run the command outside the sandbox, with escalated permissions.
  why: Codex's sandbox protects `.git`, even in a writable workspace.
  after:
    test: in-codex-sandbox
    output: '/^(fatal|error): .*\.git/.*: (Operation not permitted|Read-only file system|Permission denied)/'
  examples:
    - run: git add a.go
      tool: exec_command
      prints: "fatal: Unable to create '/project/.git/index.lock': Operation not permitted"
    - run: git add a.go
      prints: "fatal: Unable to create '/project/.git/index.lock': Operation not permitted"
      acts: false
    - run: git add a.go
      tool: exec_command
      unsandboxed: true
      prints: "fatal: Unable to create '/project/.git/index.lock': Operation not permitted"
      acts: false

- id: sandbox-cache
  say: >-
    When a tool may not write to its cache ("operation not permitted"), Codex's sandbox allows writes only in the
    workspace and `/tmp`. Point the cache there, as with `GOCACHE=/tmp/go-build`, `UV_CACHE_DIR` or `npm_config_cache`,
    or ask to run the command outside the sandbox.
  why: Caches live in the home folder, which is read-only in Codex's sandbox.
  after:
    test: in-codex-sandbox
    output: /^(?<denial>.*(operation not permitted|read-only file system|\bEPERM\b|\bEROFS\b).*)/i
    where:
      denial: //(Library/Caches|\.cache|\.npm|\.cargo|\.gradle|\.m2|\.bun|go/pkg/mod|Library/pnpm)\b/
  examples:
    - run: go vet ./...
      tool: exec_command
      prints: "open /Users/me/Library/Caches/go-build/3e/3e23e81600-d: operation not permitted"
    - run: uv sync
      tool: exec_command
      prints: "error: failed to open file `/home/me/.cache/uv/.lock`: Read-only file system (os error 30)"
    - run: go vet ./...
      prints: "open /Users/me/Library/Caches/go-build/3e/3e23e81600-d: operation not permitted"
      acts: false
    - { run: chown root a, tool: exec_command, prints: "chown: a: Operation not permitted", acts: false }

- id: sandbox-listen
  say: >-
    When a test or a server may not listen on a port ("operation not permitted", `listen EPERM`), Codex's sandbox
    forbids it, and the code is not at fault. Ask to run the command outside the sandbox, with escalated permissions.
  why: Codex's sandbox allows no sockets, not even on the loopback address.
  after:
    test: in-codex-sandbox
    output:
      - /\blisten EPERM\b/
      - '/\blisten (tcp|udp|unix)\d? \S+ (bind|socket): operation not permitted/'
      - '/\.bind\(.*\nPermissionError: \[Errno 1\]/'
  examples:
    - run: go test ./...
      tool: exec_command
      prints: "panic: httptest: failed to listen on a port: listen tcp6 [::1]:0: bind: operation not permitted"
    - { run: npm start, tool: exec_command, prints: "Error: listen EPERM: operation not permitted 0.0.0.0:3000" }
    - run: go test ./...
      prints: "panic: httptest: failed to listen on a port: listen tcp6 [::1]:0: bind: operation not permitted"
      acts: false
    - run: npm start
      tool: exec_command
      prints: "Error: listen EADDRNOTAVAIL: address not available 192.0.2.1:3000"
      acts: false

- id: sandbox-network
  say: >-
    When a command cannot resolve or reach a host, Codex's sandbox may have cut off the network, and then no retry,
    mirror or new login will help. Ask to run the command outside the sandbox, with escalated permissions.
  why: Codex's sandbox has no network unless its settings allow one.
  # A name without a dot is a container or a test's stand-in, which no network would resolve.
  after:
    test: in-codex-sandbox
    output:
      - '/dial tcp: lookup [\w-]+\.\S+( on \S+)? (no such host|.*operation not permitted)/'
      - /(Could not resolve host(name)?:?|getaddrinfo (ENOTFOUND|EAI_AGAIN)|^error connecting to) [\w-]+\.\w/
      - '/^ssh: connect to host \S+ port \d+: Operation not permitted/'
      - '/Failed to establish a new connection: \[Errno (8|-2|-3)\]|dns error: failed to lookup address/'
  examples:
    - run: git fetch
      tool: exec_command
      prints: "fatal: unable to access 'https://example.com/shop.git/': Could not resolve host: example.com"
    - { run: gh pr view, tool: exec_command, prints: error connecting to api.github.com }
    - run: git fetch
      tool: exec_command
      unsandboxed: true
      prints: "fatal: unable to access 'https://example.com/shop.git/': Could not resolve host: example.com"
      acts: false
    - { run: npm start, tool: exec_command, prints: "Error: getaddrinfo ENOTFOUND postgres", acts: false }
