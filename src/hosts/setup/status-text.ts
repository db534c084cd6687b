import { commandLine, count, minute, unbroken } from "../../prompt/words.ts";
import { anyHostWith } from "../list.ts";
import type { HostStatus } from "./host-status.ts";
import type { Counts, Status } from "./status.ts";

const when = (time: string | undefined): string => (time ? `${minute(time)} UTC` : "never");

function hostLine({ version, config, loaded, lastResult }: HostStatus): string {
  const signs = `last loaded ${when(loaded)}, last result ${when(lastResult)}`;
  const state = config ? signs : `the plugin is not installed${loaded ? `; ${signs}` : ""}`;
  return `${version ?? "unknown version"}; ${state}`;
}

export const memoriesLine = ({ active, proposed, stale, threads }: Counts): string =>
  `${active} active, ${proposed} proposed, ${stale} stale; ${count(threads, "open thread")}`;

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
