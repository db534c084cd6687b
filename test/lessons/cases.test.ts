import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parseScenario } from "../../src/history/scenario/format.ts";
import { replay, scenarioFiles } from "../../src/history/scenario/replay.ts";

/** The texts that a `# must-KIND: RULE` line is about, and the pattern that one of them must match. */
function subjectOf({ model, memories, evidence }, kind, rule) {
  if (kind !== "hint") return [kind === "draft" ? memories : evidence, rule];
  const [, call, pattern] = /^(\S+) ?(.*)/.exec(rule);
  return [model.filter((text) => text.split(" ")[2] === call), pattern];
}

for (const path of scenarioFiles(join(import.meta.dir, "../fixtures/cases"))) {
  test(basename(path, ".yaml").replaceAll("-", " "), () => {
    const source = readFileSync(path, "utf8");
    const { observed, faults } = replay(parseScenario(source, path), path);
    const refusal = /^# refused: (.*)/m.exec(source)?.[1];
    expect(faults).toEqual(refusal ? [expect.stringContaining(refusal)] : []);
    const rules = [...source.matchAll(/^# must-(not-)?(\w+): (.*)/gm)];
    expect(rules).not.toBeEmpty();
    for (const [, not, kind, rule] of rules) {
      const [texts, pattern] = subjectOf(observed, kind, rule);
      (not ? expect(texts).not : expect(texts)).toContainEqual(expect.stringMatching(new RegExp(pattern)));
    }
  });
}
