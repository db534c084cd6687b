import { zstdDecompressSync } from "node:zlib";
import { HISTORIES, HISTORY_READERS } from "../hosts/list.ts";
import type { RecordedSession } from "../hosts/recorded.ts";
import { parseJson, readMarkingDamage } from "../store/files.ts";
import { messageOf, Refusal } from "../store/refusal.ts";
import { damageIn, undamaged } from "../store/text.ts";

interface ParsedFile {
  sessions: RecordedSession[];
  /** The numbers of the lines that are not JSON. */
  broken: number[];
  /** Set if any of them is not text at all. */
  damage?: string | undefined;
}

const MAX_FILE_MIB = 256;

const ZSTD_MAGIC = "28b52ffd";

/** Codex compresses its old sessions. */
function unpacked(bytes: Buffer): Buffer {
  if (bytes.toString("hex", 0, 4) !== ZSTD_MAGIC) return bytes;
  try {
    return zstdDecompressSync(bytes, { maxOutputLength: MAX_FILE_MIB * 2 ** 20 });
  } catch (error) {
    const isHuge = (error as NodeJS.ErrnoException).code === "ERR_BUFFER_TOO_LARGE";
    const why = isHuge ? `it is over the limit of ${MAX_FILE_MIB} MiB` : messageOf(error);
    throw new Refusal("invalid", `it could not be decompressed: ${why}`);
  }
}

const withoutBanner = (text: string): string =>
  HISTORIES.reduce((rest, { banner }) => (banner ? rest.replace(banner, "") : rest), text);

/** Each value is a whole export, or they are together the lines of one host's log. */
function sessionsIn(values: unknown[]): RecordedSession[] {
  const exportsIn = (value: unknown): RecordedSession[] =>
    HISTORY_READERS.flatMap((reader) => reader.fromExport?.(value) ?? []).slice(0, 1);
  const logged = HISTORY_READERS.flatMap((reader) => reader.fromLines?.(values) ?? []);
  return logged.length > 0 ? logged : values.flatMap(exportsIn);
}

function parseLines(text: string): { values: unknown[]; broken: number[] } {
  const broken: number[] = [];
  const values = text.split(text.includes("\r") ? /\r\n?|\n/ : "\n").flatMap((line, index) => {
    const value = line.trim() ? parseJson(line) : null;
    if (value === undefined) broken.push(index + 1);
    return typeof value === "object" && value !== null ? [value] : [];
  });
  return { values, broken };
}

/** The sessions in a file of JSON or JSON lines, whatever it is called. Refuses one that is damaged throughout. */
export function parseFile(path: string): ParsedFile {
  const text = withoutBanner(readMarkingDamage(path, MAX_FILE_MIB, unpacked));
  // For JSON lines this gives up at the start of the second line.
  const document = parseJson(text);
  const { values, broken } = document === undefined ? parseLines(text) : { values: [document].flat(), broken: [] };
  const sessions = sessionsIn(values);
  if (sessions.length > 0) return { sessions, broken, damage: damageIn(text) };
  undamaged(text, path);
  if (broken.length > 0) throw new Refusal("invalid", "it is not valid JSON, or is cut off");
  if (values.some((value) => HISTORIES.some((history) => history.resembles(value))))
    throw new Refusal("invalid", "it does not say which session it is, or where and when that ran");
  return { sessions, broken };
}
