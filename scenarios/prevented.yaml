about: A lesson that a person approves as a rewrite mends the next command before it runs, and one approved as a stop saves a hang.
steps:
  - shell: pnpm test
    exit: 1
    output: |
      ERR_PNPM_UNSUPPORTED_ENGINE  Unsupported environment (bad pnpm and/or Node.js version)
  - shell: source ~/.nvm/nvm.sh && nvm use && pnpm test
  - person: approve
    as: rewrite
  - shell: ./sync.sh
    exit: null
    seconds: 120
    output: "Continue? [y/N]"
  - shell: ./sync.sh --yes
  - person: approve
    as: stop
  - session: b
  - shell: pnpm test
    output: "Tests  31 passed (31)"
  - shell: ./sync.sh
  - shell: ./sync.sh --yes
