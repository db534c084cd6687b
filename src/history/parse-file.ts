import { z } from "zod";
import { HISTORY_READERS } from "../hosts/list.ts";
import type { RecordedSession } from "../hosts/recorded.ts";
import { parseJson, readText } from "../store/files.ts";
import { Refusal } from "../store/refusal.ts";

export interface ParsedFile {
  sessions: RecordedSession[];
  /** The numbers of the lines that are not JSON. */
  broken: number[];
}

const MAX_FILE_MIB = 256;
/** `opencode export` prints a line of its own before the JSON, which a redirection may have caught. */
const EXPORT_BANNER = /^Exporting session.*?(?=\s*\{)/;
/** Enough to tell a damaged session from the other JSON that hosts keep beside theirs. */
const meantAsSession = z.union([
  z.object({ messages: z.array(z.object({ info: z.object({}) })).min(1) }),
  z.object({ info: z.object({ id: z.string().startsWith("ses_") }) }),
  z.object({ type: z.enum(["message", "user", "assistant"]), message: z.object({}) }),
]);

/** Each value is a whole export, or they are together the lines of one host's log. */
function sessionsIn(values: unknown[]): RecordedSession[] {
  const exportsIn = (value: unknown): RecordedSession[] =>
    HISTORY_READERS.flatMap((reader) => reader.fromExport?.(value) ?? []).slice(0, 1);
  const logged = HISTORY_READERS.flatMap((reader) => reader.fromLines?.(values) ?? []);
  return logged.length > 0 ? logged : values.flatMap(exportsIn);
}

function parseLines(text: string): { values: unknown[]; broken: number[] } {
  const broken: number[] = [];
  const values = text.split(/\r\n?|\n/).flatMap((line, index) => {
    const value = line.trim() ? parseJson(line) : null;
    if (value === undefined) broken.push(index + 1);
    return typeof value === "object" && value !== null ? [value] : [];
  });
  return { values, broken };
}

/** The sessions in a file of JSON or JSON lines, whatever it is called. Refuses one that is damaged throughout. */
export function parseFile(path: string): ParsedFile {
  const text = readText(path, MAX_FILE_MIB).replace(EXPORT_BANNER, "");
  // For JSON lines this gives up at the start of the second line.
  const document = parseJson(text);
  const { values, broken } = document === undefined ? parseLines(text) : { values: [document].flat(), broken: [] };
  const sessions = sessionsIn(values);
  if (sessions.length > 0) return { sessions, broken };
  if (broken.length > 0) throw new Refusal("invalid", "it is not valid JSON, or is cut off");
  if (values.some((value) => meantAsSession.safeParse(value).success))
    throw new Refusal("invalid", "it does not say which session it is, or where and when that ran");
  return { sessions, broken };
}
