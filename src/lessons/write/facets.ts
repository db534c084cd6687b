import { lstatSync } from "node:fs";
import { dirname, join } from "node:path";
import { facetNames } from "../../match/facet.ts";
import type { Facet } from "../../match/facts.ts";
import type { Lesson } from "../../match/form.ts";
import { spelledOut } from "../../prompt/invisible.ts";
import { redact } from "../../redact/secrets.ts";
import { readText } from "../../store/files.ts";
import { shortHash } from "../../store/hash.ts";
import { Refusal } from "../../store/refusal.ts";

const MAX_SOURCE_KIB = 16;

/** Gives the text of a file that lies beside a lesson's. */
export type Beside = (name: string) => string | undefined;

/** A link is not followed, since a clone's could lead to any file. */
export const besideFile =
  (file: string): Beside =>
  (name) => {
    const path = join(dirname(file), name);
    return lstatSync(path, { throwIfNoEntry: false })?.isFile() ? readText(path, 1) : undefined;
  };

/** The source of each facet that a lesson names, as it will be stored. Throws a `Refusal` for one that cannot be. */
export function facetsOf(lesson: Lesson, beside?: Beside): Facet[] {
  return facetNames(lesson.if).map((name) => {
    const refusal = (problem: string) => new Refusal("invalid", `The facet ${name} of ${lesson.id} ${problem}.`);
    if (!beside) throw refusal("can come only from a file. Put it beside one, and use `hardwon lessons add`");
    const source = beside(name)?.replaceAll("\r\n", "\n");
    if (source === undefined) throw refusal("is not a plain file beside the lesson's file");
    if (Buffer.byteLength(source) > MAX_SOURCE_KIB * 1024) throw refusal(`is over ${MAX_SOURCE_KIB} KiB`);
    if (redact(source) !== source) throw refusal("holds what looks like a secret");
    return { name, source, hash: shortHash(source) };
  });
}

/** The whole of a facet, as comments to stand below its lesson's YAML. */
export const facetComment = ({ name, source }: Facet): string =>
  [`The facet ${name}, which is code that runs. To change it, edit that file and add the lesson again.`, ""]
    .concat(spelledOut(source.trimEnd()).split(/[\r\n\u2028\u2029]/))
    .map((line) => `${`# ${line}`.trimEnd()}\n`)
    .join("");
