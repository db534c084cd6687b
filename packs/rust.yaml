# Cargo's targets and filters.

- id: cargo-two-filters
  say: "`cargo test` takes one filter, and the test binary any number: put them all behind `--`, <filter> too."
  why: Cargo's usage line does not show that several filters can be passed on.
  after:
    command: cargo ... test ...
    output: "/unexpected argument '(?<filter>\\w[^'\\n]*)' found/"
  examples:
    - { run: cargo test cart checkout, prints: "error: unexpected argument 'checkout' found", says: "`checkout`" }
    - { run: cargo test --nocapture, prints: "error: unexpected argument '--nocapture' found", acts: false }

- id: cargo-no-library
  say: "<package> has no library: drop `--lib`. Its unit tests are in its binaries, which `--bins` selects."
  why: A package with only `src/main.rs` has no library target.
  after:
    command: cargo ... test ... --lib ...
    output: '/no library targets found in package `(?<package>[^`\n]+)`/'
  examples:
    - { run: cargo test --lib cart, prints: "error: no library targets found in package `shop`", exit: 101 }
    - { run: cargo test --doc, prints: "error: no library targets found in package `shop`", exit: 101, acts: false }
