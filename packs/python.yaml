# The wrong Python, or none.

- id: module-in-venv
  say: This Python lacks <module>. The project's own is <found>.
  why: The project's virtual environment is not active in the agent's shell.
  after:
    output: &no-module "/: No module named '?(?<module>\\w+)/"
    test: module-in-venv
  examples:
    - run: python3 app.py
      prints: "ModuleNotFoundError: No module named 'flask'"
      if: { file: .venv/bin/python }
      says: "`.venv/bin/python`"
    - run: python3 app.py
      prints: "ModuleNotFoundError: No module named 'flask'"
      if: { file: .venv/bin/python, not: { file: .venv/lib/*/site-packages/flask* } }
      acts: false
    - {
        run: uv run python app.py,
        prints: "ModuleNotFoundError: No module named 'flask'",
        if: { file: .venv/bin/python },
        acts: false,
      }

- id: managed-python
  say: This ran outside the environment that <lock> describes. Put <launcher> in front of it.
  why: uv and Poetry keep the project's packages in an environment of their own.
  after:
    output:
      - *no-module
      - '/: command not found: (?<program>[\w.]+)$/'
      - '/sh: ((line )?\d+: )?(?<program>[\w.]+): (command )?not found/'
    test: managed-python
  examples:
    - {
        run: python3 app.py,
        prints: "ModuleNotFoundError: No module named 'flask'",
        if: { file: uv.lock },
        says: "`uv run`",
      }
    - {
        run: pytest,
        prints: "zsh:1: command not found: pytest",
        exit: 127,
        if: { file: poetry.lock },
        says: "`poetry run`",
      }
    - {
        run: uv run python app.py,
        prints: "ModuleNotFoundError: No module named 'flask'",
        if: { file: uv.lock },
        acts: false,
      }

- id: python-is-python3
  say: There is no `python` on the PATH; there is `python3`.
  why: macOS and Debian install Python only under its versioned name.
  after:
    command: python ...
    output: ["/command not found: python$/", "/: python: (command )?not found/"]
    test: no-own-python
  before: { command: python ..., test: no-own-python }
  if: { program: python3, not: { program: python } }
  do: rewrite
  becomes: python3 ...
  examples:
    - { run: python app.py, prints: "zsh:1: command not found: python", exit: 127 }
    - { run: python -m json.tool a.json | head, becomes: python3 -m json.tool a.json | head }
    - { run: python app.py, if: { program: python }, acts: false }
    - { run: python app.py, if: { file: .venv/bin/python }, acts: false }
    - { run: source env/bin/activate && python app.py, acts: false }
    - { run: uv run python app.py, acts: false }

- id: pip-is-pip3
  say: There is no `pip` on the PATH; there is `pip3`.
  why: macOS installs pip only under its versioned name.
  after:
    command: pip ...
    output: ["/command not found: pip$/", "/: pip: (command )?not found/"]
    test: no-own-python
  if: { program: pip3 }
  examples:
    - { run: pip list, prints: "zsh:1: command not found: pip", exit: 127 }
    - { run: pip list, prints: "zsh:1: command not found: pip", exit: 127, if: { file: uv.lock }, acts: false }
