import { findTask, PACKAGE_MANAGERS } from "../../../read/gates/tasks.ts";
import type { TypedWord } from "../../../read/shell/sites.ts";
import { isFlag, isInterpreter, subcommandsOf } from "../../../read/steps.ts";
import { words as set, splitFlag } from "../../../read/words.ts";
import { type Layer, layoutOf, spliced, stepOf } from "./layout.ts";

/** Flags that a launcher or npm takes for itself, so that they could be meant for either side of it. */
const LAUNCHERS_OWN = set(`-y --yes -p --package -w --workspace --workspaces --filter --prefix --silent --if-present
  --ignore-scripts --loglevel --with --from --python --project --directory --group --extra --all-extras --env-file
  --frozen --locked --no-sync --offline --no-cache --cache --cache-dir -e --env -T -u --user --rm`);

function placeOf({ at, argv, program }: Layer, name: string): number | undefined {
  const step = stepOf({ env: [], wrapper: [], argv });
  if (name.startsWith("+") || (program === "git" && /^(?:-[cC]|--no-pager)$/.test(name))) return at + 1;
  const task = findTask(argv);
  if (task?.launcher && PACKAGE_MANAGERS.has(program)) return at + argv.length - task.args.length;
  // The interpreter's, or its script's?
  if (isInterpreter(step) && !PACKAGE_MANAGERS.has(program)) return undefined;
  const verb = subcommandsOf(step).at(-1);
  const end = verb ? argv.indexOf(verb, 1) + 1 : 1;
  return argv.slice(1, end).some((word) => isFlag(word) || word === "run") ? undefined : at + end;
}

/** Adds a flag and its values. Undefined if it has another value already, or if it is not clear whose flag it is. */
export function withFlag(words: TypedWord[], flag: TypedWord[]): TypedWord[] | undefined {
  const { wrappers, own } = layoutOf(words);
  const [name] = splitFlag(flag[0]?.value ?? "");
  const had = words.findIndex(({ value }) => splitFlag(value)[0] === name);
  if (had !== -1) return flag.every(({ value }, at) => words[had + at]?.value === value) ? words : undefined;
  const isScript = own.program === "npm" && findTask(own.argv) !== undefined;
  if ((isScript || wrappers.length > 0) && LAUNCHERS_OWN.has(name)) return undefined;
  const at = placeOf(own, name);
  if (at === undefined) return undefined;
  if (!isScript) return spliced(words, at, 0, flag);
  const dashes = own.argv.indexOf("--");
  return dashes === -1
    ? spliced(words, words.length, 0, [{ gap: " ", text: "--", value: "--" }, ...flag])
    : spliced(words, own.at + dashes + 1, 0, flag);
}
