import type { ParsedStep } from "../../../shell/command.ts";
import { isRooted, normalPath } from "../../../shell/paths.ts";
import { subcommandsOf, wrapperKind, wrappersOf } from "../../../shell/steps.ts";
import { several } from "../../say.ts";
import { isTypo } from "../../typo.ts";
import { hasFallback, listed, MAX_MEANT, type NamedTest, type Tested } from "../named-test.ts";

/** The usual names of the branch that others start from. */
const TRUNKS = ["main", "master", "trunk"];
/** A listing does not tell a remote's name from a branch's prefix, so only the usual ones count. */
const REMOTE = /^(?:origin|upstream)\//;

/** Where a git command finds its repository. Undefined if that cannot be told, or is not on this machine. */
function repositoryOf(step: ParsedStep): string | undefined {
  const own = step.argv.slice(0, step.argv.indexOf(subcommandsOf(step)[0] ?? ""));
  if ([...step.env, ...own].some((word) => /^(?:GIT_DIR=|--git-dir)/.test(word))) return undefined;
  if (wrappersOf(step).some((layer) => wrapperKind(layer) === "confines")) return undefined;
  const moves = own.filter((_, at) => own[at - 1] === "-C");
  if ([step.dir, ...moves].some((dir) => /^~|[$`*?]/.test(dir))) return undefined;
  return moves.reduce((from, to) => normalPath(isRooted(to) ? to : `${from}/${to}`), step.dir);
}

/** The command only asks whether something exists, or has a fallback. */
const isProbe = ({ call }: Tested, step: ParsedStep): boolean =>
  /^(?:rev-parse|cat-file|show-ref)$/.test(subcommandsOf(step)[0] ?? "") || hasFallback(call, step);

/** The names in a revision such as `main~2...topic:a.go`, without commits' hashes and git's own names. */
const refsIn = (revision: string): string[] =>
  (revision.split(":")[0] ?? "")
    .split(/\.{2,3}/)
    .map((end) => end.replace(/^[+^]/, "").replace(/(?:[~^]|@\{).*/, ""))
    .filter((name) => name !== "" && !/^(?:[\da-f]{7,}|\w*HEAD|@|stash)$/.test(name));

type Finder = (missing: string, refs: string[], verb: string) => string[];

/** A test of the `<rev>` that an error names. It gives the `<missing>` name in it, and what `find` `<found>` for that. */
const ofMissingRef =
  (find: Finder): NamedTest["run"] =>
  (tested) => {
    const { call, step, names } = tested;
    const dir = step && !isProbe(tested, step) && repositoryOf(step);
    if (!step || !dir) return false;
    // Behind `--` stand only paths. An upstream is typed without its name.
    const typed = step.argv.slice(1, step.argv.includes("--") ? step.argv.indexOf("--") : undefined);
    const isTyped = (name: string): boolean =>
      typed.some((word) => (names.upstream ? /@\{u(?:pstream)?\}/.test(word) : refsIn(word).includes(name)));
    const wanted = names.upstream ? [names.upstream] : refsIn(names.rev ?? "");
    if (!wanted.some(isTyped)) return false;
    const refs = listed(call, "refs", "", dir).filter((ref) => ref !== names.upstream);
    for (const missing of wanted.filter((name) => !refs.includes(name))) {
      const found = find(missing, refs, subcommandsOf(step)[0] ?? "");
      if (found.length > 0 && found.length <= MAX_MEANT) return { missing, found: several(found) };
    }
    return false;
  };

const onRemotes = (name: string, refs: string[]): string[] =>
  refs.filter((ref) => REMOTE.test(ref) && ref.replace(REMOTE, "") === name);

const digitsOf = (name: string): string => name.replace(/\D/g, "");

/** The names that could be meant, of the surest kind only. Names that differ in a number are different things. */
function alike(name: string, names: string[]): string[] {
  const kinds: ((other: string) => boolean)[] = TRUNKS.includes(name)
    ? [(other) => TRUNKS.includes(other)]
    : [
        (other) => /^v?\d/.test(name) && other.replace(/^v/, "") === name.replace(/^v/, ""),
        (other) => isTypo(name, other) && digitsOf(name) === digitsOf(other),
        (other) => other.replace(/^[^/]+\//, "") === name.replace(/^[^/]+\//, "") && other.includes("/"),
      ];
  return kinds.map((isMeant) => names.filter(isMeant)).find((found) => found.length > 0) ?? [];
}

const misnamed: Finder = (missing, refs, verb) => {
  const [remote = ""] = REMOTE.exec(missing) ?? [];
  const name = missing.slice(remote.length);
  const on = (prefix: string): string[] =>
    refs.flatMap((ref) => (ref.startsWith(prefix) ? ref.slice(prefix.length) : []));
  if (remote) {
    const found = alike(name, on(remote)).map((other) => remote + other);
    return found.length > 0 ? found : onRemotes(name, refs);
  }
  if (onRemotes(name, refs).length > 0) return [];
  // These take a remote's branch by its bare name.
  if (verb === "fetch" || verb === "pull") return alike(name, on("origin/"));
  const local = alike(
    name,
    refs.filter((ref) => !REMOTE.test(ref)),
  );
  return local.length > 0 || verb === "push" ? local : alike(name, on("origin/")).map((other) => `origin/${other}`);
};

export const REF_TESTS: Record<string, NamedTest> = {
  "ref-misnamed": {
    says: "the repository has a branch or tag of nearly that name",
    run: ofMissingRef(misnamed),
  },
  "ref-only-remote": {
    says: "only a remote has that branch",
    run: ofMissingRef((missing, refs, verb) => (/^(?:fetch|pull|push)$/.test(verb) ? [] : onRemotes(missing, refs))),
  },
  "ref-only-local": {
    says: "that branch is only a local one",
    run: ofMissingRef((missing, refs, verb) => {
      const name = missing.replace(REMOTE, "");
      return refs.includes(name) && misnamed(missing, refs, verb).length === 0 ? [name] : [];
    }),
  },
};
