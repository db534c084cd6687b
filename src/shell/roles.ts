import type { Step } from "../read/types.ts";
import { programName } from "./paths.ts";
import { nameWords } from "./task-names.ts";
import { findTask } from "./tasks.ts";
import { skipFlags, words } from "./words.ts";

type Call = Pick<Step, "argv">;

/** They print what a file, a log or a server holds, so their output can look like any failure. */
const DISPLAYS = words(
  "cat bat head tail less more sed awk grep egrep fgrep rg ag ack jq yq diff nl strings journalctl",
);
const LOOKS =
  words(`ls ll tree find fd pwd echo printf which whereis type wc stat file du df ps pgrep lsof date whoami id
  uname hostname printenv env test [ [[ cmp comm sort uniq cut tr column basename dirname realpath readlink man
  true false : sleep xxd od md5sum sha256sum shasum netstat ss`);
const SETUP = words("cd pushd popd export source . set unset exit trap umask ulimit shopt alias local declare wait");
/** Other programs whose arguments are names or text, and never a command to run. */
const NAME_TAKERS =
  words(`git gh glab mkdir rmdir rm cp mv ln touch chmod chown tee kill pkill killall pidof open code vim vi
  nano emacs curl wget ssh scp rsync tar zip unzip pip pip3 brew apt apt-get gem docker podman kubectl hash help info
  tldr whatis watch node deno python python3 ruby perl bash sh zsh cargo go dotnet uv poetry mise asdf nvm command for`);

const GIT_VALUED = words("-C -c --git-dir --work-tree");
const GIT_DISPLAYS = words("diff log show grep blame cat-file");
const GIT_LOOKS = words(`status rev-parse rev-list ls-files ls-tree ls-remote describe shortlog reflog merge-base
  check-ignore show-ref for-each-ref name-rev diff-tree diff-index count-objects`);
/** They list when given nothing but flags, and change something when given a name. */
const GIT_LISTS = words("branch tag remote");
const QUERIES = words("ls list view show info why outdated status logs ps inspect images version diff checks freeze");
const QUERY_TOOLS = words("npm pnpm yarn pip pip3 docker podman kubectl gh glab brew nvm go pm2");

/** They exit 1 to say "no". */
const ANSWERS =
  words(`grep egrep fgrep rg ag ack diff cmp test [ [[ which whereis type command hash pgrep pkill pidof lsof
  false printenv`);
const GIT_ANSWERS = words("diff diff-index grep check-ignore merge-base show-ref config");

const gitWords = (argv: string[]): string[] => argv.slice(skipFlags(argv, 1, GIT_VALUED));

export const takesNames = (program: string): boolean =>
  DISPLAYS.has(program) || LOOKS.has(program) || SETUP.has(program) || NAME_TAKERS.has(program);

export const asksForHelp = ({ argv }: Call): boolean =>
  argv.some((arg) => arg === "--help" || arg === "--version") ||
  (argv.length === 2 && /^-(?:h|V|version)$/.test(argv[1] ?? ""));

/** The step only looks, and changes nothing. */
export function isInspection(step: Call & { writes?: boolean | undefined }): boolean {
  const { argv } = step;
  const program = programName(argv[0]);
  if (step.writes) return false;
  if (program === "sed" || program === "yq") return !argv.some((arg) => /^(?:-[A-Za-z]{0,4}i|--in-?place)/.test(arg));
  if (program === "find")
    return !argv.some(
      (arg, at) => arg === "-delete" || (/^-exec/.test(arg) && !isInspection({ argv: argv.slice(at + 1, at + 3) })),
    );
  if (DISPLAYS.has(program) || LOOKS.has(program) || program === "command" || asksForHelp(step)) return true;
  if (program === "git") {
    const [verb = "", ...rest] = gitWords(argv);
    if (GIT_LISTS.has(verb))
      return rest.every((arg) => arg.startsWith("-")) || /^(?:--list|--contains|get-url|show)$/.test(rest[0] ?? "");
    return GIT_DISPLAYS.has(verb) || GIT_LOOKS.has(verb) || /^(?:list|show|--get|--list)$/.test(rest[0] ?? "");
  }
  if (argv.length === 2 && argv[1] === "-v")
    return /^(?:node|npm|pnpm|yarn|bun|ruby|php|tsc|gcc|clang|make)$/.test(program);
  return QUERY_TOOLS.has(program) && QUERIES.has(argv[program === "gh" || program === "glab" ? 2 : 1] ?? "");
}

/** What it shows comes from a service or a registry, rather than from the files here. */
export const asksServer = ({ argv }: Call): boolean => QUERY_TOOLS.has(programName(argv[0]));

/** The step prepares the shell for the ones after it. */
export function isSetup({ argv }: Call): boolean {
  // `eval "$(rbenv init -)"` loads a version manager.
  if (argv[0] === "eval") return argv[1]?.startsWith("$(") ?? false;
  if (argv[0]?.startsWith("$env:")) return true;
  return argv.length === 0 || SETUP.has(argv[0] ?? "") || /^(?:use|activate)$/.test(argv[1] ?? "");
}

/** The step prints text that it did not write itself. */
export function isDisplay({ argv }: Call): boolean {
  const program = programName(argv[0]);
  if (program === "git") return GIT_DISPLAYS.has(gitWords(argv)[0] ?? "");
  if (program === "sed") return isInspection({ argv });
  return DISPLAYS.has(program) || /^(?:curl|wget|gh|glab|sqlite3)$/.test(program) || argv.slice(1, 3).includes("logs");
}

/** Whether this exit code is the step's way of saying "no", rather than an error. */
export function isAnswer({ argv }: Call, exit: number): boolean {
  const program = programName(argv[0]);
  // `xargs grep` turns grep's 1 into 123, and `gh pr checks` exits 8 while checks are pending.
  if (program === "gh") return argv[2] === "checks";
  if (exit !== 1 && exit !== 123) return false;
  if (program !== "git") return ANSWERS.has(program);
  const [verb = "", ...rest] = gitWords(argv);
  return GIT_ANSWERS.has(verb) || (verb === "rev-parse" && rest.includes("--verify"));
}

const WRITE_FLAGS = words(
  "--write --fix --apply --apply-unsafe --autocorrect --autocorrect-all --auto-correct --in-place",
);
const CHECK_FLAGS = words("--check --check-only --diff --dry-run --verify-no-changes --list-different");
const ALWAYS_WRITE = words("black isort rustfmt");
const SHORT_WRITE_FLAG: ReadonlyMap<string, RegExp> = new Map([
  ["prettier", /^-w$/],
  ["gofmt", /^-w$/],
  ["gofumpt", /^-w$/],
  ["goimports", /^-w$/],
  ["shfmt", /^-w$/],
  ["clang-format", /^-i$/],
  ["rubocop", /^-[aA]$/],
]);

/** The step rewrites files as a formatter or a lint fixer. */
export function isFormatter(step: Call): boolean {
  const { argv } = step;
  const program = programName(argv[0]);
  if (isInspection(step) || program === "git" || argv.some((arg) => CHECK_FLAGS.has(arg))) return false;
  const task = findTask(argv);
  const named = task?.names.flatMap(nameWords) ?? [];
  if (argv.some((arg) => WRITE_FLAGS.has(arg) || SHORT_WRITE_FLAG.get(program)?.test(arg))) return true;
  if (named.includes("fix") || named.includes("write")) return true;
  if (named.some((word) => /^(?:format|fmt|prettier)$/.test(word)))
    return !named.includes("check") && !named.includes("lint");
  if (ALWAYS_WRITE.has(program) || argv.some((arg) => /^spotless:?apply$/i.test(arg))) return true;
  // Without `--write`, `biome format` only checks.
  const hasVerbs = !takesNames(program) || /^(?:cargo|go|dotnet|deno)$/.test(program);
  return hasVerbs && program !== "biome" && /^(?:format|fmt|fix)$/.test(argv[1] ?? "");
}
