import { join } from "node:path";
import { preventionFor } from "../src/lessons/prevent/choice.ts";
import type { Body } from "../src/memory/memory.ts";
import { DETECTOR_VERSION } from "../src/read/index.ts";
import { type Figure, inPairs, ratio } from "./measure.ts";
import { inFresh, mean, open } from "./stores.ts";

type Starts = { ms: number; isRewritten: boolean }[];

/** Half are for scripts of npm, and a quarter for flags that pytest refuses. The rest have a program each. */
function lessonAt(at: number): Body {
  const isFlag = at % 4 === 1;
  const command = isFlag ? `pytest --old${at}` : at % 2 === 0 ? `npm run job${at}` : `tool${at} build`;
  const message = isFlag ? `pytest: error: unrecognized arguments: --old${at}` : `Error: STAGE_${at} is not set`;
  const change = isFlag
    ? ({ kind: "drop", text: `--old${at}` } as const)
    : ({ kind: "prefix", text: `STAGE_${at}=dev` } as const);
  const origin = { message, excerpt: message, command, dir: ".", fault: "environment" } as const;
  const lesson = {
    key: `key${at}`,
    fingerprint: `error${at}`,
    detector: DETECTOR_VERSION,
    changes: [change],
    ...origin,
  };
  return {
    type: "learning",
    scope: "commands",
    content: `When \`${command}\` fails, ${change.kind} \`${change.text}\`.`,
    tags: [],
    lesson,
  };
}

function fill(home: string, lessons: number): void {
  using store = open(home);
  const { memories } = store;
  memories.apply(
    { action: "import", bodies: Array.from({ length: lessons }, (_, at) => lessonAt(at)), approve: false },
    { actor: "import" },
  );
  const drafts = memories.project.index.list();
  const prevents = Object.fromEntries(drafts.map((memory) => [memory.id, preventionFor(memory, "rewrite")]));
  memories.apply({ action: "approve", ids: Object.keys(prevents), prevents }, { actor: "person" });
  if (drafts.length !== lessons) throw new Error(`Only ${drafts.length} of ${lessons} lessons were stored.`);
}

export async function preventing(scratch: string): Promise<Figure[]> {
  const [many, few] = [join(scratch, "many"), join(scratch, "few")];
  fill(many, 1000);
  fill(few, 5);
  async function figure(measure: string, pairs: number, task: string): Promise<Figure> {
    const timeIn = (home: string) => (): Starts => inFresh(home, task, 20);
    const runs = await inPairs(pairs, timeIn(many), timeIn(few));
    if (![0, 1].every((side) => runs.some((pair) => pair[side]?.some(({ isRewritten }) => isRewritten))))
      throw new Error("No command was rewritten, so the check was not measured.");
    const msOf = (starts: Starts): number => mean(starts.map(({ ms }) => ms));
    return ratio(
      `${measure}: 1,000 lessons / 5`,
      runs.map(([one, other]) => [msOf(one), msOf(other)]),
      "ms",
      { atMost: 2 },
    );
  }
  return [
    await figure("the check before a command", 5, "starts"),
    await figure("the same, in a fresh process", 15, "first-start"),
  ];
}
