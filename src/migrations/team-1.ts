import { z } from "zod";
import { packLessons } from "../match/packs/index.ts";
import { oneLine } from "../prompt/words.ts";
import { DETECTOR_VERSION } from "../read/index.ts";
import { shortHash } from "../store/hash.ts";
import { jsonField } from "../store/json-schemas.ts";
import { parseRecord } from "../store/logfmt.ts";
import { parseSharedLines } from "../store/shared-files.ts";
import { upgradedBody } from "./journal-1.ts";

export const TEAM_FILE_1 = "lessons.logfmt";

const hash = () => z.string().regex(/^\w{1,64}$/);

/** The wording is held to its limits where it is stored. */
const lineSchema = z.lazy(() =>
  z.object({
    v: z.coerce.number().max(1, "a newer format version; update hardwon"),
    id: z.string().regex(/^[\w-]{1,64}$/),
    ts: z.iso.datetime(),
    type: z.string(),
    scope: z.string().trim(),
    content: z.string().max(4000),
    tags: jsonField(z.array(z.string().trim())).default([]),
    key: hash().optional(),
    fingerprint: hash().optional(),
    family: hash().optional(),
    detector: z.coerce.number().default(DETECTOR_VERSION),
    fault: z.enum(["environment", "code"]).catch("code"),
    tool: z.string().max(100).optional(),
    program: z.string().max(100).optional(),
    text: z.string().min(6).max(300).optional(),
    command: z.string().max(600).default(""),
    message: z.string().max(300).default(""),
    changes: jsonField(
      z.array(z.looseObject({ kind: z.string(), text: z.string(), instead: z.string().default("") })).max(8),
    ).default([]),
  }),
);

/** A line does not say what kind of lesson it holds, but each kind made its fingerprint in its own way. */
function lessonIn(line: z.infer<typeof lineSchema>): object | undefined {
  const { v, id, ts, type, scope, content, tags, key = id, program, text, ...rest } = line;
  const fingerprint = rest.fingerprint ?? rest.family;
  const isHashOf = (...parts: string[]): boolean => shortHash(...parts).slice(0, 12) === fingerprint;
  // Only a built-in lesson and a convention have one name for both.
  const builtIn =
    key === fingerprint ? packLessons().find(({ lesson }) => isHashOf("built-in", lesson.id))?.lesson.id : undefined;
  if (!fingerprint || (key === fingerprint && !builtIn)) return undefined;
  const taught = Boolean(text) || rest.changes.some(({ instead }) => isHashOf("replace", oneLine(instead)));
  const when = program || text ? { program, text } : undefined;
  return { ...rest, key, fingerprint, builtIn, taught, when, dir: ".", excerpt: rest.message };
}

function parseLine(text: string, line: number) {
  const fields = parseRecord(text);
  if (!fields) return "it is not a list of key=value fields";
  const { data, error } = lineSchema.safeParse(fields);
  if (!data) return `${error.issues[0]?.path.join(".")}: ${error.issues[0]?.message}`;
  const { id, ts, type, scope, content, tags } = data;
  return { id, ts, line, body: upgradedBody({ type, scope, content, tags, lesson: lessonIn(data) }) };
}

/** The team's file of format 1 has a line for each version of a memory. For an id, the latest counts. */
export function parseTeamFile1(text: string) {
  const { items, problems } = parseSharedLines(text, parseLine);
  const inOrder = items.sort((a, b) => Date.parse(a.ts) - Date.parse(b.ts));
  return { shared: [...new Map(inOrder.map((item) => [item.id, item])).values()], problems };
}
