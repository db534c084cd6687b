export const PYTEST_RED = `=================================== FAILURES ===================================
__________________________________ test_total __________________________________
>       assert total([1, 2]) == 4
E       assert 3 == 4
tests/test_cart.py:5: AssertionError
=========================== short test summary info ============================
FAILED tests/test_cart.py::test_total - assert 3 == 4
========================= 1 failed, 2 passed in 0.05s ==========================`;
export const PYTEST_GREEN = "============================== 3 passed in 0.04s ===============================";
export const pytestError = (error) => `==================================== ERRORS ====================================
_____________________ ERROR collecting tests/test_cart.py ______________________
tests/test_cart.py:1: in <module>
    import shop
E   ${error}
=========================== short test summary info ============================
ERROR tests/test_cart.py
=============================== 1 error in 0.08s ===============================`;
export const traceback = (error) =>
  `Traceback (most recent call last):\n  File "/project/app/main.py", line 3, in <module>\n    main()\n${error}`;
export const noModule = (name) => `ModuleNotFoundError: No module named '${name}'`;

export const goRed = (message) =>
  `--- FAIL: TestStore (0.00s)\n    store_test.go:21: ${message}\nFAIL\nFAIL\texample.com/shop/store\t0.012s\nFAIL`;
export const GO_GREEN = "ok  \texample.com/shop/store\t0.011s";

export const jestRed = (message) => `FAIL src/cart.test.js
  ● cart › adds tax

    ${message}

      at Object.<anonymous> (src/cart.test.js:5:20)

Test Suites: 1 failed, 1 total
Tests:       1 failed, 2 passed, 3 total`;
export const JEST_RED = jestRed("expect(received).toBe(expected) // Object.is equality");
export const JEST_GREEN = "Test Suites: 1 passed, 1 total\nTests:       3 passed, 3 total";

export const TSC_RED = "src/cart.ts(4,7): error TS2322: Type 'string' is not assignable to type 'number'.";
export const tscMissing = (name) =>
  `src/cart.ts(1,22): error TS2307: Cannot find module '${name}' or its corresponding type declarations.`;
export const ESLINT_RED =
  "/project/src/cart.js\n  3:7  error  'tax' is never reassigned. Use 'const' instead  prefer-const\n\n✖ 1 problem (1 error, 0 warnings)";
export const PRETTIER_RED =
  "Checking formatting...\n[warn] src/cart.ts\n[warn] Code style issues found in the above file. Run Prettier with --write to fix.";
export const noScript = (name) =>
  `npm error Missing script: "${name}"\nnpm error\nnpm error To see a list of scripts, run:\nnpm error   npm run`;
export const NO_DOCKER =
  "Cannot connect to the Docker daemon at unix:///var/run/docker.sock. Is the docker daemon running?";
export const NO_POSTGRES = `psycopg2.OperationalError: connection to server at "localhost" (127.0.0.1), port 5432 failed: Connection refused`;
