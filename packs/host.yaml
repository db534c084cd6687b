# The host's own tools.

- id: search-tool-gone
  say: >-
    When the host's own search tool fails with ENOENT on a program's path, the host was updated or moved while it ran,
    and every search will fail until it is restarted. Search in the shell with `rg`, `grep` or `find` instead.
  why: The host runs its searches through a binary of its own, which an update removes.
  after:
    tool: search
    output:
      - /\bspawn \S*[\\/]\S+ ENOENT/
      - "/ENOENT: .*\\b(posix_|uv_)spawn '[^'\\n]*[\\\\/]/"
  examples:
    - { tool: search, path: cart, prints: "ENOENT: no such file or directory, posix_spawn '/opt/host/2.1.0/host'" }
    - { tool: search, path: cart, prints: spawn /opt/host/vendor/rg ENOENT }
    - { tool: search, path: cart, prints: "Path does not exist: /project/lib", acts: false }
    - { run: npm test, prints: "Error: spawn /usr/bin/chromium ENOENT", acts: false }
