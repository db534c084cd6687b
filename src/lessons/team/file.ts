import { z } from "zod";
import { jsonField } from "../../memory/journal-format.ts";
import { type Body, type Memory, wordingSchema } from "../../memory/memory.ts";
import { upgradedBody } from "../../migrations/journal-1.ts";
import { DETECTOR_VERSION } from "../../read/index.ts";
import { shortHash } from "../../store/hash.ts";
import { FORMAT_VERSION } from "../../store/log.ts";
import { parseRecord, type Values } from "../../store/logfmt.ts";
import { type LineProblem, parseSharedLines } from "../../store/shared-files.ts";

export const TEAM_FILE = "lessons.logfmt";

/** One version of a shared memory. Lines are only ever added, so the file merges; for an id, the latest counts. */
export interface SharedMemory {
  id: string;
  ts: string;
  line: number;
  body: Body;
}

export const revisionOf = ({ type, scope, content, tags }: Body): string => shortHash(type, scope, content, ...tags);

export function sharedFields(id: string, ts: string, memory: Memory): Values {
  const { type, scope, content, tags } = memory;
  return {
    v: FORMAT_VERSION,
    id,
    ts,
    type,
    scope,
    content,
    tags: tags.length > 0 ? JSON.stringify(tags) : undefined,
  };
}

const hash = z.string().regex(/^\w{1,64}$/);

const lineSchema = z.lazy(() =>
  wordingSchema.extend({
    v: z.coerce.number().max(FORMAT_VERSION, "a newer format version; update hardwon"),
    id: z.string().regex(/^[\w-]{1,64}$/),
    ts: z.iso.datetime(),
    tags: jsonField(wordingSchema.shape.tags).default([]),
    key: hash.optional(),
    fingerprint: hash.optional(),
    family: hash.optional(),
    detector: z.coerce.number().default(DETECTOR_VERSION),
    fault: z.enum(["environment", "code"]).catch("code"),
    tool: z.string().max(100).optional(),
    program: z.string().max(100).optional(),
    text: z.string().min(6).max(300).optional(),
    command: z.string().max(600).default(""),
    message: z.string().max(300).default(""),
    changes: jsonField(z.array(z.looseObject({ kind: z.string(), text: z.string() })).max(8)).default([]),
  }),
);

function parseLine(text: string, line: number): SharedMemory | string {
  const fields = parseRecord(text);
  if (!fields) return "it is not a list of key=value fields";
  const { data, error } = lineSchema.safeParse(fields);
  if (!data) return `${error.issues[0]?.path.join(".")}: ${error.issues[0]?.message}`;
  const { v, id, ts, type, scope, content, tags, key = id, fingerprint, program, text: said, ...rest } = data;
  const answers = fingerprint ?? rest.family;
  const lesson = answers
    ? {
        ...rest,
        key,
        ...((program || said) && { when: { program, text: said } }),
        fingerprint: answers,
        dir: ".",
        excerpt: rest.message,
      }
    : undefined;
  return { id, ts, line, body: upgradedBody({ type, scope, content, tags, lesson }) as Body };
}

/** The latest version of each shared memory. */
export function parseTeamFile(text: string): { shared: Map<string, SharedMemory>; problems: LineProblem[] } {
  const { items, problems } = parseSharedLines(text, parseLine);
  const inOrder = items.sort((a, b) => Date.parse(a.ts) - Date.parse(b.ts));
  return { shared: new Map(inOrder.map((item) => [item.id, item])), problems };
}
