# The user's aliases and wrappers, which a host carries into the agent's shell.

- id: alias-cd
  say: In this shell `cd` is an alias for zoxide, whose helper is not loaded. Use `builtin cd`.
  why: A host copies the user's aliases, but not always the functions that they call.
  after:
    output: ["command not found: __zoxide_", '/__zoxide_\w+: command not found/']
    line: /(^|[;&|(]|\bdo|\bthen) *cd\b/
  examples:
    - { run: cd web && make, prints: "z:1: command not found: __zoxide_z", exit: 127 }
    - { run: cd web && make, prints: "bash: line 1: __zoxide_z: command not found", exit: 127 }
    - { run: z web, prints: "z:1: command not found: __zoxide_z", exit: 127, acts: false }

- id: alias-asks
  say: >-
    In this shell <name> is an alias that asks before it overwrites a file, and nobody can answer, so the file is as it
    was. If you do mean to replace it, use `command cp` or `command mv`.
  why: Many set-ups alias `cp` and `mv` to their `-i` forms.
  after:
    output: ['/^(cp|mv): overwrite .+\?/', '/^overwrite .+\? \(y/n \[n\]\)/']
    command: <name> ...
    where: { name: /^(cp|mv)$/ }
    test: not-asked-for
  examples:
    - { run: cp a.txt b.txt, prints: "cp: overwrite 'b.txt'? ", hangs: true, says: "`cp` is an alias" }
    - { run: mv a.txt b.txt, prints: "overwrite b.txt? (y/n [n]) not overwritten" }
    - { run: cp -ri a b, prints: "cp: overwrite 'b/a'? ", hangs: true, acts: false }
    - { run: ./install.sh, prints: "cp: overwrite 'b.txt'? ", hangs: true, acts: false }

- id: alias-other-program
  say: In this shell <name> is an alias for another program. Put `command` in front of it, as in `command ls`.
  why: Stand-ins for the standard tools take other flags, and may not be on the agent's PATH.
  after:
    - output:
        - "/command not found: (eza|exa|lsd)$/"
        - "/ (eza|exa|lsd): command not found/"
        - "/^e[zx]a: (Unknown argument|Option|Flag) /"
        - "/^error: .* for '--time <FIELD>'/"
      command: <name> ...
      where: { name: /^ls$/ }
      unless: [eza ..., exa ..., lsd ...]
    - output: ["/command not found: bat$/", "/ bat: command not found/"]
      command: <name> ...
      where: { name: /^cat$/ }
      unless: bat ...
  examples:
    - { run: ls -ltr, prints: 'eza: Option --time (-t) has no "r" setting', exit: 3, says: "`ls`" }
    - { run: cat a.txt, prints: "(eval):1: command not found: bat", exit: 127, says: "`cat`" }
    - { run: ls; eza -l, prints: "(eval):1: command not found: eza", exit: 127, acts: false }

- id: rtk-refuses
  say: >-
    rtk, which shortens output, was put in front of this command and does not take all of its arguments. Run it as `rtk
    proxy COMMAND`, which passes them on as typed, or name the program by its full path.
  why: rtk's hook wraps the plain command again, so typing it without `rtk` changes nothing.
  after:
    output: ['/^rtk: rtk \w+ does not support/', '/^error: unexpected argument .*\n(.*\n){0,4}Usage: rtk \w/']
  examples:
    - { run: find . -not -name a, prints: "rtk: rtk find does not support compound predicates or actions" }
    - { run: git -C web log, prints: "error: unexpected argument '-C' found\n\nUsage: rtk git <COMMAND>", exit: 2 }
    - { run: rtk, prints: "Usage: rtk [OPTIONS] <COMMAND>", exit: 2, acts: false }
