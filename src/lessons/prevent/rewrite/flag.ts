import { programName } from "../../../shell/paths.ts";
import { sitesOf, type TypedWord } from "../../../shell/sites.ts";
import { isFlag, isInterpreter, subcommandsOf } from "../../../shell/steps.ts";
import { findTask, PACKAGE_MANAGERS } from "../../../shell/tasks.ts";
import { words as set, splitFlag } from "../../../shell/words.ts";
import { type Layer, layoutOf, spliced, stepOf } from "./layout.ts";

/** Flags that a launcher or npm takes for itself, so that they could be meant for either side of it. */
const LAUNCHERS_OWN = set(`-y --yes -p --package -w --workspace --workspaces --filter --prefix --silent --if-present
  --ignore-scripts --loglevel --with --from --python --project --directory --group --extra --all-extras --env-file
  --frozen --locked --no-sync --offline --no-cache --cache --cache-dir -e --env -T -u --user --rm`);

/** Where a flag most likely belongs, when no command shows it. */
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

/** Right behind the `--` that hands the rest on to a script, which is added if need be. */
function behindDashes(words: TypedWord[], { at, argv }: Layer, flag: TypedWord[]): TypedWord[] | undefined {
  const dashes = argv.indexOf("--");
  return dashes === -1
    ? spliced(words, at + argv.length, 0, [{ gap: " ", text: "--", value: "--" }, ...flag])
    : spliced(words, at + dashes + 1, 0, flag);
}

/** The words that stood in front of a flag where it worked, from the name of its program or wrapper on. */
function leadsIn(worked: string, name: string): string[][] {
  return (sitesOf(worked) ?? []).flatMap(({ words }) => {
    const { wrappers, own } = layoutOf(words);
    return [...wrappers, own].flatMap(({ argv }) => {
      const at = argv.findIndex((word) => splitFlag(word)[0] === name);
      return at > 0 ? [argv.slice(0, at)] : [];
    });
  });
}

/** Behind the same words as where it worked, or else behind the subcommands that both commands have. */
function placeLike(lead: string[], { at, argv }: Layer): number | undefined {
  const differs = lead.findIndex((word, index) => index > 0 && word !== argv[index]);
  if (differs === -1) return at + lead.length;
  const step = stepOf({ env: [], wrapper: [], argv });
  const verb = subcommandsOf(step).findLast((word) => lead.includes(word));
  if (!verb && isInterpreter(step) && !lead.slice(1).every(isFlag)) return undefined;
  const shared = lead.findIndex((word, index) => index === differs || isFlag(word));
  return at + Math.max(shared, verb ? argv.indexOf(verb, 1) + 1 : 1);
}

/**
 * Adds a flag and its values, to the same program or wrapper as in the line that `worked`, if that is known.
 * Undefined if it has another value already, or if it is not clear whose flag it is.
 */
export function withFlag(words: TypedWord[], flag: TypedWord[], worked = ""): TypedWord[] | undefined {
  const { wrappers, own } = layoutOf(words);
  const [name] = splitFlag(flag[0]?.value ?? "");
  const leads = leadsIn(worked, name);
  const [{ lead, layer = own } = {}, ...others] = [...wrappers, own].flatMap((layer) => {
    const lead = leads.find(([first]) => programName(first) === layer.program);
    return lead ? [{ lead, layer }] : [];
  });
  if (others.length > 0 || (leads.length > 0 && !lead)) return undefined;
  const had = layer.argv.findIndex((word) => splitFlag(word)[0] === name);
  if (had !== -1) return flag.every(({ value }, at) => layer.argv[had + at] === value) ? words : undefined;
  const isScript = own.program === "npm" && findTask(own.argv) !== undefined;
  if (!lead && (isScript || wrappers.length > 0) && LAUNCHERS_OWN.has(name)) return undefined;
  if (lead ? lead.includes("--") : isScript) return behindDashes(words, layer, flag);
  const at = lead ? placeLike(lead, layer) : placeOf(own, name);
  return at === undefined ? undefined : spliced(words, at, 0, flag);
}
