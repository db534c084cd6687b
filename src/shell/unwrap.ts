import { findRunner, RUNNER_PROGRAMS } from "../read/runners/index.ts";
import type { Step } from "../read/types.ts";
import { programName } from "./paths.ts";
import { takesNames } from "./roles.ts";
import { findTask, PACKAGE_MANAGERS, packageCommand } from "./tasks.ts";
import { isAssignment, skipFlags, words } from "./words.ts";

interface Wrapper {
  /** Flags that take a value. */
  valued: ReadonlySet<string>;
  /** How many words of its own stand before the program, such as the duration of `timeout`. */
  operands: number;
}

const wrapper = (valued = "", operands = 0): Wrapper => ({ valued: words(valued), operands });

const NPX = wrapper("-p --package -w --workspace");
const UV = wrapper("--with --from --python -p --project --directory --package --group --extra --env-file");
const CONDA = wrapper("-n --name -p --prefix");
const CONTAINER = wrapper("-e --env -w --workdir -u --user -v --volume --env-file --name", 1);

const WRAPPERS: ReadonlyMap<string, Wrapper> = new Map(
  Object.entries({
    env: wrapper("-u --unset -C --chdir"),
    "cross-env": wrapper(),
    timeout: wrapper("-s --signal -k --kill-after", 1),
    gtimeout: wrapper("-s --signal -k --kill-after", 1),
    time: wrapper("-f -o"),
    nice: wrapper("-n"),
    nohup: wrapper(),
    exec: wrapper("-a"),
    command: wrapper(),
    sudo: wrapper("-u -g"),
    stdbuf: wrapper("-i -o -e"),
    "xvfb-run": wrapper("-s -n --server-args"),
    xargs: wrapper("-n -P -I -L -d"),
    corepack: wrapper(),
    npx: NPX,
    pnpx: NPX,
    bunx: NPX,
    c8: wrapper("-r --reporter"),
    nyc: wrapper("-r --reporter"),
    uvx: UV,
    "uv run": UV,
    "uv tool run": UV,
    "poetry run": wrapper(),
    "pipenv run": wrapper(),
    "pdm run": wrapper(),
    "pipx run": wrapper("--spec"),
    "conda run": CONDA,
    "mamba run": CONDA,
    "micromamba run": CONDA,
    "bundle exec": wrapper(),
    "rbenv exec": wrapper(),
    "pyenv exec": wrapper(),
    "asdf exec": wrapper(),
    "fnm exec": wrapper("--using"),
    "volta run": wrapper("--node --npm --pnpm --yarn"),
    "nvm exec": wrapper("", 1),
    "direnv exec": wrapper("", 1),
    "rustup run": wrapper("", 1),
    "docker exec": CONTAINER,
    "docker compose exec": CONTAINER,
    "docker compose run": CONTAINER,
    "docker-compose exec": CONTAINER,
    "docker-compose run": CONTAINER,
  }),
);

const PYTHON = /^(?:python[\d.]*|py|pypy3?|coverage)$/;
const PYTHON_VALUED = words("-W -X");
const EXEC = words("exec dlx x");
const MAX_LAYERS = 8;

/** Separates the program that does the work from the assignments and wrappers in front of it. */
export function unwrap(assignments: string[], typed: string[]): Pick<Step, "env" | "wrapper" | "layers" | "argv"> {
  const env = [...assignments];
  const wrappers: string[][] = [];
  let argv = typed;
  for (let layer = 0; layer < MAX_LAYERS; layer++) {
    const length = wrapperLength(argv);
    let start = length;
    while (isAssignment(argv[start] ?? "")) start++;
    if (length <= 0 || start >= argv.length) break;
    wrappers.push(argv.slice(0, length));
    env.push(...argv.slice(length, start));
    argv = argv.slice(start);
  }
  const layers = wrappers.length > 1 ? wrappers.map(({ length }) => length) : undefined;
  return { env, wrapper: wrappers.flat(), layers, argv };
}

/** How many of the first words only serve to start another program. */
function wrapperLength(argv: string[]): number {
  const program = programName(argv[0]);
  if (program === "command" && /^-[vV]/.test(argv[1] ?? "")) return 0;
  if (program === "corepack" && !PACKAGE_MANAGERS.has(programName(argv[1]))) return 0;
  const names = [program, `${program} ${argv[1]}`, `${program} ${argv[1]} ${argv[2]}`];
  for (const [index, name] of names.entries()) {
    const known = WRAPPERS.get(name);
    if (known) return skipFlags(argv, index + 1, known.valued) + known.operands;
  }
  if (PYTHON.test(program)) {
    const start = program === "coverage" ? 2 : 1;
    const module = argv.indexOf("-m");
    return module > 0 && module < skipFlags(argv, start, PYTHON_VALUED) ? module + 1 : 0;
  }
  if (PACKAGE_MANAGERS.has(program)) return packageBinary(program, argv);
  if (program === "node" && argv[1]?.includes("node_modules/.bin/")) return 1;
  if (program === "mise" && (argv[1] === "exec" || argv[1] === "x")) return argv.indexOf("--") + 1;
  return takesNames(program) || isKnown(argv) ? 0 : unknownPrefix(argv);
}

/** `pnpm exec tsc`, and `pnpm tsc`: all but npm run a binary when there is no script of that name. */
function packageBinary(manager: string, argv: string[]): number {
  const at = packageCommand(argv);
  const word = argv[at] ?? "";
  if (EXEC.has(word)) return skipFlags(argv, at + 1, NPX.valued);
  const binary = word === "run" ? at + 1 : at;
  return manager !== "npm" && RUNNER_PROGRAMS.has(argv[binary] ?? "") ? binary : 0;
}

/** A proxy or a secrets loader that nobody listed shows itself by the well-known command that follows it. */
function unknownPrefix(argv: string[]): number {
  const starts = [1, argv.indexOf("--") + 1];
  return starts.find((start) => start > 0 && (argv[start] === "git" || isKnown(argv.slice(start)))) ?? 0;
}

/** Whether a program that nobody listed runs the command, so that the exit code may be that program's own. */
export function isProxied({ wrapper, argv }: Pick<Step, "wrapper" | "argv">): boolean {
  const [first, ...rest] = [...wrapper, ...argv];
  const program = programName(first);
  const isListed =
    WRAPPERS.has(program) || takesNames(program) || PACKAGE_MANAGERS.has(program) || PYTHON.test(program);
  return !isListed && !isKnown([program, ...rest]) && (wrapper.length > 0 || isKnown(argv.slice(2)));
}

function isKnown(argv: string[]): boolean {
  const program = programName(argv[0]);
  const wraps = WRAPPERS.has(`${program} ${argv[1]}`) || WRAPPERS.get(program) === NPX;
  const runsModule = PYTHON.test(program) && argv[1] === "-m";
  return wraps || runsModule || findRunner(argv) !== undefined || findTask(argv)?.launcher !== undefined;
}
