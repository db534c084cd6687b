import { existsSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { ifPresent, namesIn, parseJson, replaceFile } from "./files.ts";
import { shortHash } from "./hash.ts";
import { checkVersion, FORMAT_VERSION } from "./log.ts";

/** A folder of small JSON files that hardwon alone writes, each replaced whole: checkpoints and waiting drafts. */
export class JsonFolder<T> {
  readonly #folder: string;
  readonly #version: number;

  constructor(folder: string, version = FORMAT_VERSION) {
    this.#folder = folder;
    this.#version = version;
  }

  /** `undefined` if it is missing or damaged. */
  read(key: string): T | undefined {
    const path = this.#path(key);
    return existsSync(path) ? this.#read(path) : undefined;
  }

  all(): T[] {
    return this.#paths().flatMap((path) => this.#read(path) ?? []);
  }

  write(key: string, value: T): void {
    replaceFile(this.#path(key), JSON.stringify({ v: this.#version, value }));
  }

  remove(key: string): void {
    rmSync(this.#path(key), { force: true });
  }

  /** Removes those that were last written before a time. */
  expire(before: number): void {
    // Every name, so that the draft of a writer that was killed goes too.
    for (const path of namesIn(this.#folder).map((name) => join(this.#folder, name))) {
      if ((statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? before) < before) rmSync(path, { force: true });
    }
  }

  #paths(): string[] {
    if (!existsSync(this.#folder)) return [];
    return namesIn(this.#folder).flatMap((name) => (name.endsWith(".json") ? join(this.#folder, name) : []));
  }

  /** Keys come from hosts, so they are never used as file names. */
  #path(key: string): string {
    return join(this.#folder, `${shortHash(key)}.json`);
  }

  #read(path: string): T | undefined {
    const document = parseJson(ifPresent(() => readFileSync(path, "utf8")) ?? "") as { v?: number; value?: T } | null;
    if (typeof document?.v !== "number") return undefined;
    checkVersion(document.v, path, this.#version);
    return document.value;
  }
}

/** What upkeep has done in a project's folder, or the global one. */
export const upkeepNotes = <T>(folder: string): JsonFolder<T> => new JsonFolder(join(folder, "upkeep"));
