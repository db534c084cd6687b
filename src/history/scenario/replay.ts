import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { createTwoFilesPatch } from "diff";
import { stringify } from "yaml";
import { risksOf } from "../../match/compose/risk.ts";
import { settingsFrom } from "../../runtime/settings.ts";
import type { Evidence } from "../../store/evidence.ts";
import { tailEvidence } from "../../store/evidence-tail.ts";
import { namesIn } from "../../store/files.ts";
import { shortHash } from "../../store/hash.ts";
import { projectFolder } from "../../store/home.ts";
import { formatRecord } from "../../store/logfmt.ts";
import { messageOf } from "../../store/refusal.ts";
import { scratchFolder } from "../scratch.ts";
import { type Observed, type Scenario, YAML_STYLE } from "./format.ts";
import { Player } from "./player.ts";

export interface ScenarioResult {
  observed: Observed;
  /** A step that could not be played, or something that appeared and must not. */
  faults: string[];
  /** Empty if the expectations hold. */
  diff: string;
  /** Of every byte in the store but its caches. Two replays give the same. */
  hash: string;
}

const START = Date.UTC(2026, 0, 1, 9);
/** Fields that would make every scenario change whenever the detector learns something. */
const NOISE = [
  "ts",
  "level",
  "ms",
  "exit",
  "fingerprint",
  "family",
  "detector",
  "cause",
  "excerpt",
  "spill",
  "runner",
  "source",
  "op",
];

export function scenarioFiles(folder = fileURLToPath(new URL("../../../scenarios", import.meta.url))): string[] {
  return namesIn(folder).flatMap((name) => (/\.ya?ml$/.test(name) ? join(folder, name) : []));
}

function evidenceLine({ sid, call, ev, ...rest }: Evidence): string {
  const fields = Object.entries(rest).filter(([key, value]) => !NOISE.includes(key) && value !== "");
  return [sid, call, ev, formatRecord(Object.fromEntries(fields))].filter(Boolean).join(" ");
}

function storeFiles(home: string): { name: string; text: string }[] {
  const entries = readdirSync(home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = entries.map(({ parentPath, name }) => join(parentPath, name)).sort();
  return paths.map((path) => ({ name: path.slice(home.length + 1), text: readFileSync(path, "utf8") }));
}

function observe(player: Player): Observed {
  const { project, memories } = player.store;
  const all = memories.project.index.list().toReversed();
  return {
    evidence: [...tailEvidence(project.folder)()].map(evidenceLine),
    memories: all.map((memory) => {
      const marks = [memory.state, ...(memory.auto ? ["auto"] : []), ...risksOf(memory)];
      return `${memory.id} (${marks.join(", ")}) ${memory.content}`;
    }),
    model: player.shown,
  };
}

/** Runs a scenario in a throw-away store, with a fixed clock and ids, and compares what happened with what it expects. */
export function replay(scenario: Scenario, name: string): ScenarioResult {
  using scratch = scratchFolder();
  const home = scratch.path;
  const project = {
    id: "scenario",
    name: "scenario",
    root: home,
    folder: projectFolder(home, "scenario"),
    remotes: [],
  };
  using player = new Player({ home, project, settings: settingsFrom(scenario.settings, name) }, START);
  const faults: string[] = [];
  for (const [index, step] of scenario.steps.entries()) {
    try {
      player.play(step);
    } catch (error) {
      faults.push(`step ${index + 1}: ${messageOf(error)}`);
    }
  }
  const observed = observe(player);
  const files = storeFiles(home);
  for (const text of scenario.never.stored) {
    const file = files.find((one) => one.text.includes(text));
    if (file) faults.push(`"${text}" must never be stored, and is in ${file.name}`);
  }
  for (const text of scenario.never.shown) {
    if (observed.model.some((shown) => shown.includes(text)))
      faults.push(`"${text}" must never be shown to a model, and was`);
  }
  const [expected = "", actual = ""] = [scenario.expect, observed].map((one) => stringify(one, YAML_STYLE));
  const diff =
    expected === actual ? "" : createTwoFilesPatch("expected", "actual", expected, actual).replace(/^=+\n/, "");
  const hash = shortHash(
    ...files.filter((file) => !file.name.includes(".sqlite")).flatMap((file) => [file.name, file.text]),
  );
  return { observed, faults, diff, hash };
}
