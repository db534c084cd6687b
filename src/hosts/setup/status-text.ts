import { count, minute } from "../../prompt/words.ts";
import { anyHostWith } from "../list.ts";
import type { HostStatus } from "./host-status.ts";
import type { Counts, Status } from "./status.ts";

const when = (time: string | undefined): string => (time ? `${minute(time)} UTC` : "never");

function hostLine({ version, config, loaded, lastResult }: HostStatus): string {
  const state =
    config || loaded ? `last loaded ${when(loaded)}, last result ${when(lastResult)}` : "the plugin is not installed";
  return `${version ?? "unknown version"}; ${state}`;
}

export const memoriesLine = ({ active, proposed, stale, threads }: Counts): string =>
  `${active} active, ${proposed} proposed, ${stale} stale; ${count(threads, "open thread")}`;

export function statusText({ store, project, counts, hosts, problems, next }: Status): string {
  const rows = [
    ["Store", store],
    ["Project", project ? `${project.name} (${project.root})` : "unknown"],
    ["Memories", memoriesLine(counts)],
    ["Evidence", `${count(counts.calls, "call")} in ${count(counts.sessions, "session")}`],
    ...(hosts.length > 0
      ? hosts.map((host) => [host.program, hostLine(host)])
      : [["Hosts", `no host (${anyHostWith("plugins")}) is on the PATH`]]),
    ...(problems.length > 0 ? problems.map((problem) => ["Problem", problem]) : [["Problems", "none"]]),
  ];
  return [...rows.map(([label = "", text]) => `${label.padEnd(10)}${text}`), "", `Next: ${next}`].join("\n");
}
