import { join } from "node:path";
import { addLessons } from "../src/lessons/queue/decisions.ts";
import { failedCall } from "../src/match/examples.ts";
import type { Lesson } from "../src/match/form.ts";
import { type Figure, inPairs, ratio } from "./measure.ts";
import { inFresh, mean, open } from "./stores.ts";
import { failureAt } from "./synthetic.ts";

type Calls = { ms: number; acted: boolean }[];

/** Half are for scripts of npm, and a quarter for flags that pytest refuses. The rest have a program each. */
export function rewriteAt(at: number): Lesson {
  const program = at % 2 === 0 ? `npm run job${at}` : `tool${at} build`;
  const [command, becomes] =
    at % 4 === 1
      ? [`pytest ... --old${at} ...`, "pytest ... ..."]
      : [`${program} ...`, `STAGE_${at}=dev ${program} ...`];
  return {
    id: `rewrite-${at}`,
    say: `Run \`${command}\` as \`${becomes}\`.`,
    before: { command },
    do: "rewrite",
    becomes,
  };
}

/** A third each know their failure by hardwon's name for it, by a piece of its output, and by its command. */
export function hintAt(at: number): Lesson {
  const { command, output, message } = failureAt(at);
  const error = failedCall({ run: command, prints: output })?.failure.fingerprint;
  const after = [{ error }, { output: message }, { command: `${command} ...` }][at % 3];
  return { id: `hint-${at}`, say: `Install what \`${command}\` needs first.`, after };
}

export async function preventing(scratch: string): Promise<Figure[]> {
  function homeWith(count: number, lessonAt: (at: number) => Lesson): string {
    const home = join(scratch, `${lessonAt.name}-${count}`);
    using store = open(home);
    const { ids } = addLessons(
      store,
      Array.from({ length: count }, (_, at) => lessonAt(at)),
      {},
    );
    if (ids.length !== count) throw new Error(`Only ${ids.length} of ${count} lessons were stored.`);
    return home;
  }
  const homesWith = (lessonAt: (at: number) => Lesson) => ({
    many: homeWith(1000, lessonAt),
    few: homeWith(5, lessonAt),
  });
  const [rewrites, hints] = [homesWith(rewriteAt), homesWith(hintAt)];
  async function figure(measure: string, { many, few }: typeof hints, pairs: number, task: string): Promise<Figure> {
    const timeIn = (home: string) => (): Calls => inFresh(home, task, task === "failures" ? 4 : 20);
    const runs = await inPairs(pairs, timeIn(many), timeIn(few));
    if (![0, 1].every((side) => runs.some((pair) => pair[side]?.some(({ acted }) => acted))))
      throw new Error(`No lesson acted, so "${measure}" was not measured.`);
    const msOf = (calls: Calls): number => mean(calls.map(({ ms }) => ms));
    return ratio(
      `${measure}: 1,000 lessons / 5`,
      runs.map(([one, other]) => [msOf(one), msOf(other)]),
      "ms",
      { atMost: 2 },
    );
  }
  return [
    await figure("the check before a command", rewrites, 5, "starts"),
    await figure("the same, in a fresh process", rewrites, 15, "first-start"),
    await figure("the hook of a failing result", hints, 5, "failures"),
    await figure("the same, in a fresh process", hints, 15, "first-failure"),
  ];
}
