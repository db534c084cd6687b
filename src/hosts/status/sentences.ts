import { commandLine, count, minute, unbroken } from "../../prompt/words.ts";
import type { Env } from "../../store/home.ts";
import { anyHostWith, HOSTS, historyPaths } from "../list.ts";
import type { HostStatus, Status, StatusCounts } from "./model.ts";

export const INDEX_BEHIND = "The index is still being built, so the counts are too low. `hardwon status` finishes it.";

/** Why the plugin does not work in some hosts. An old host that the user has passed over for another is no problem. */
function hostProblems(hosts: HostStatus[]): string[] {
  const isInstalled = hosts.some(({ config }) => config);
  const problems = hosts.flatMap(({ program, version, config, broken, outdated, needs, missed }) => {
    if (broken) return `${config} names ${broken.spec}, which does not exist.`;
    if (needs && (config || !isInstalled))
      return `${program} ${version} is too old: hardwon needs ${needs} or newer. Upgrade ${program}.`;
    if (outdated)
      return `${config} has the hooks of another version of hardwon, so some lessons may not act. Run \`${outdated}\` again.`;
    if (!missed) return [];
    const session = `${program}'s session of ${minute(missed.started)} UTC in ${unbroken(missed.directory)}`;
    const cure = HOSTS.find(({ name }) => name === program)?.plugins?.cure;
    return `${config} names the plugin, but it did not load in ${session}. ${cure ?? `Run \`${missed.mend}\`, and start ${program} again.`}`;
  });
  return [...new Set(problems)];
}

/** `unusable` holds the cause for each thing that could not be read, and `others` the problems that came worded. */
export const problemsOf = (
  { damaged, hosts }: Pick<Status, "damaged" | "hosts">,
  unusable: Map<string, string>,
  others: string[],
): string[] => [
  ...[...unusable].map(([what, cause]) => `${what} cannot be used: ${cause}`),
  ...others,
  ...damaged.map(({ file, lines }) => `${file} has ${count(lines, "damaged line")}. The rest is read.`),
  ...hostProblems(hosts),
  ...hosts.flatMap(({ host, fault }) =>
    fault ? `A hook (${fault.hook}) failed in ${host} at ${fault.ts}: ${fault.message}` : [],
  ),
];

export function nextCommand(
  { problems, hosts, counts, damaged, packs, trust }: Omit<Status, "next">,
  env: Env,
): string {
  const unused = hosts.find(({ path, loaded, config }) => path && !(loaded && config));
  const mend = hosts.find(({ broken }) => broken)?.broken?.mend ?? hosts.find(({ outdated }) => outdated)?.outdated;
  if (mend) return mend;
  // Other problems say themselves what to mend, and come first.
  const over = damaged.length + hosts.filter(({ fault }) => fault).length;
  if (over > 0 && over === problems.length) return "hardwon repair";
  if (problems.length > 0) return "hardwon status --check";
  if (counts.proposed + counts.stale > 0 || trust?.waiting.length) return "hardwon review";
  if (packs.waiting.length > 0) return "hardwon lessons packs";
  if (unused && !unused.config) return "hardwon install --global";
  if (counts.calls === 0 && historyPaths(env).length > 0 && hosts.every(({ lastResult }) => !lastResult))
    return "hardwon learn";
  const toStart = unused ?? (counts.calls + counts.active > 0 ? undefined : hosts[0]);
  if (toStart) return HOSTS.find(({ name }) => name === toStart.program)?.program?.command ?? toStart.program;
  return counts.calls + counts.active > 0 ? "hardwon viewer" : "hardwon start";
}

const when = (time: string | undefined): string => (time ? `${minute(time)} UTC` : "never");

function hostLine({ version, config, loaded, lastResult }: HostStatus): string {
  const signs = `last loaded ${when(loaded)}, last result ${when(lastResult)}`;
  const state = config ? signs : `the plugin is not installed${loaded ? `; ${signs}` : ""}`;
  return `${version ?? "unknown version"}; ${state}`;
}

const memoriesLine = ({ active, proposed, stale, threads }: StatusCounts): string =>
  `${active} active, ${proposed} proposed, ${stale} stale; ${count(threads, "open thread")}`;

/** It holds counts only, so a model may see it. */
export const briefText = ({ counts }: Status): string => `hardwon's memories: ${memoriesLine(counts)}`;

function packsLine({ enabled, waiting }: Status["packs"]): string {
  const on = enabled.length > 0 ? `${enabled.length} enabled` : "none enabled; `hardwon lessons packs` lists them";
  return waiting.length > 0 ? `${on}; waiting for approval: ${waiting.join(", ")}` : on;
}

function trustRows(trust: Status["trust"]): string[][] {
  if (!trust) return [];
  const { remote, branch = "the default branch", commit = "", lessons, waiting, off, problems } = trust;
  const parts = [
    `${branch} of ${remote} governs: ${count(lessons, "lesson")}${commit && ` at ${commit.slice(0, 7)}`}`,
    ...(waiting.length > 0 ? [`waiting for approval: ${waiting.join(", ")}`] : []),
    ...(off.length > 0 ? [`off for you: ${off.join(", ")}`] : []),
  ];
  return [["Trust", unbroken(parts.join("; "))], ...problems.map((problem) => ["", unbroken(problem)])];
}

const MAX_NAMED = 5;

function elsewhereRows(projects: Status["elsewhere"]): string[][] {
  const named = projects
    .slice(0, MAX_NAMED)
    .map(
      ({ name, root, drafts }) => `${count(drafts, "draft")} in ${name}: ${commandLine("viewer", "--project", root)}`,
    );
  const more = projects.length > MAX_NAMED ? [`and in ${count(projects.length - MAX_NAMED, "more project")}`] : [];
  return [...named, ...more].map((text, at) => [at === 0 ? "Elsewhere" : "", unbroken(text)]);
}

export function statusText({ store, project, counts, packs, trust, elsewhere, hosts, problems, next }: Status): string {
  const rows = [
    ["Store", store],
    ["Project", project ? `${project.name} (${project.root})` : "unknown"],
    ["Packs", packsLine(packs)],
    ...trustRows(trust),
    ["Memories", memoriesLine(counts)],
    ...elsewhereRows(elsewhere),
    ["Evidence", `${count(counts.calls, "call")} in ${count(counts.sessions, "session")}`],
    ...(hosts.length > 0
      ? hosts.map((host) => [host.program, hostLine(host)])
      : [["Hosts", `no host (${anyHostWith("plugins")}) is on the PATH`]]),
    ...(problems.length > 0 ? problems.map((problem) => ["Problem", problem]) : [["Problems", "none"]]),
  ];
  return [...rows.map(([label = "", text]) => `${label.padEnd(10)}${text}`), "", `Next: ${next}`].join("\n");
}
