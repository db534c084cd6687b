import { isUtf8 } from "node:buffer";
import { accessSync, constants, existsSync, lstatSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Memories } from "../../memory/memories.ts";
import type { Memory } from "../../memory/memory.ts";
import { versionsOf } from "../../memory/versions.ts";
import type { PrivateWords } from "../../redact/private-details.ts";
import { scanText } from "../../redact/scan.ts";
import { isWithin } from "../../shell/paths.ts";
import { replaceFile } from "../../store/files.ts";
import { Refusal } from "../../store/refusal.ts";
import type { LessonStore } from "../store.ts";
import { type BlockItem, blockIn, entryOf, itemIn, itemOf } from "./block.ts";
import { type ShareReport, shareable } from "./share.ts";

const NAMES = ["AGENTS.md", "CLAUDE.md"];
const MAX_BYTES = 1024 * 1024;

/** CLAUDE.md is often a link to AGENTS.md. But a clone is not trusted, so its links may not lead anywhere else. */
function read(root: string, path: string): { real: string; text: string; mode: number } {
  const refusal = (problem: string): Refusal => new Refusal("invalid", `${path} ${problem}. It was left as it is.`);
  if (!lstatSync(path, { throwIfNoEntry: false })) return { real: path, text: "", mode: 0o644 };
  if (!existsSync(path)) throw refusal("is a link to a file that does not exist");
  const real = realpathSync(path);
  if (real !== path && isWithin(root, path) && !(isWithin(root, real) && /\.md$/i.test(real)))
    throw refusal(`leads to ${real}, which is no Markdown file of this repository`);
  const stats = statSync(real);
  if (!stats.isFile() || stats.size > MAX_BYTES) throw refusal("is not a file of at most 1 MiB");
  const bytes = readFileSync(real);
  if (!isUtf8(bytes) || bytes.includes(0)) throw refusal("is not UTF-8, which is how agents read it");
  return { real, text: bytes.toString(), mode: stats.mode & 0o777 };
}

/** The instructions at a repository's root, AGENTS.md first. A file that cannot be read is passed over. */
export function instructionsIn(root: string): { name: string; text: string }[] {
  const seen = new Set<string>();
  return NAMES.flatMap((name) => {
    try {
      const { real, text } = read(root, join(root, name));
      return existsSync(real) && !seen.has(real) && seen.add(real) ? { name, text } : [];
    } catch {
      return [];
    }
  });
}

const CODE = /```[\s\S]*?```|`[^`\n]*`|<!--[\s\S]*?-->/g;
const IMPORTS_AGENTS = /(?:^|\s)@(?:\.\/)?AGENTS\.md(?!\S)/;

/** What Claude Code reads: CLAUDE.md, and AGENTS.md if that imports it. */
function claudeInstructions(root: string): { name: string; text: string }[] {
  const file = (name: string) => ({ name, text: read(root, join(root, name)).text });
  const claude = file("CLAUDE.md");
  return IMPORTS_AGENTS.test(claude.text.replace(CODE, "")) ? [claude, file("AGENTS.md")] : [claude];
}

/** The items that an agent reads anyway. A host that `reads` AGENTS.md takes CLAUDE.md only where there is none. */
export function standingItems(root: string, reads: string): Set<string> {
  try {
    const files = reads === "CLAUDE.md" ? claudeInstructions(root) : instructionsIn(root).slice(0, 1);
    return new Set(files.flatMap(({ text, name }) => blockIn(text, name).entries.map(itemIn)));
  } catch {
    // With damaged markers the digest says a thing twice, rather than not at all.
    return new Set();
  }
}

/** What became of the memory behind an entry, if it is one of this store's. */
const memoryBehind = (memories: Memories, { id }: BlockItem): Memory | undefined =>
  id && memories.find(id) ? versionsOf(memories, id).at(-1)?.memory : undefined;

/** Adds memories to a file's block and brings the others there up to date, all or none. Teammates' entries stay. */
export function shareInto(
  { project, memories }: LessonStore,
  ids: string[],
  path: string,
  words: PrivateWords,
): ShareReport {
  const wanted = [...new Set(ids)].map((id) => shareable(memories, id));
  const { real, text, mode } = read(project.root, path);
  const { head, entries, tail, eol } = blockIn(text, path);
  const written = new Map<string, Memory>();
  const removed: string[] = [];
  const write = (memory: Memory): BlockItem[] =>
    written.has(memory.id) ? [] : written.set(memory.id, memory) && [entryOf(memory.id, memory.content, eol)];
  const kept = entries.flatMap((entry) => {
    const latest = memoryBehind(memories, entry);
    if (!entry.id || !latest || latest.state === "stale") return entry;
    if (latest.state !== "active") {
      removed.push(entry.id);
      return [];
    }
    // A version that no person has read is written only if it is named.
    if (latest.auto && !ids.includes(latest.id)) return entry;
    const isOutdated = latest.id !== entry.id || (ids.includes(latest.id) && itemIn(entry) !== itemOf(latest.content));
    return isOutdated ? write(latest) : entry;
  });
  const present = new Set(kept.map(itemIn));
  const added = wanted.filter(({ content }) => !present.has(itemOf(content))).flatMap(write);
  const unchanged = wanted.map(({ id }) => id).filter((id) => !written.has(id));
  const findings = [...written.values()].flatMap(({ id, content }) => scanText(id, content, words));
  if (findings.length > 0) return { shared: [], unchanged, removed: [], findings };
  if (written.size + removed.length > 0) {
    // A rename would replace a read-only file without a word.
    if (existsSync(real)) accessSync(real, constants.W_OK);
    replaceFile(real, head + [...kept, ...added].map(({ raw }) => raw).join("") + tail, mode);
  }
  return { shared: [...written.keys()], unchanged, removed, findings };
}
