import { parseJson } from "./files.ts";
import type { Fields } from "./logfmt.ts";

/** A text that was shortened may end in the start of the secret. Fewer characters than this are left alone. */
const MIN_STUB = 6;
const ELLIPSIS = "…";
/** Fields that hold hardwon's own words and ids. Erasing one would erase the record. */
const STRUCTURE = new Set([
  ...["ts", "ev", "op", "action", "actor", "part", "memory", "state", "type", "status", "level", "kind", "fault"],
  ...["superseded_by", "replaces", "also_replaces", "forgets", "marks", "learned", "author", "project", "verdict"],
  ...["granted", "approved", "do", "os", "shell"],
]);
/** Fields of a line that hold JSON. In any other, what looks like JSON is somebody's text. */
const JSON_FIELDS = new Set(["tags", "files", "lesson", "merged", "extra", "gate", "entry"]);

const escaped = (text: string): string => JSON.stringify(text).slice(1, -1);

/** The ways in which a text gets stored, longest first. */
function formsOf(secret: string): string[] {
  const plain = [secret, secret.replaceAll("\r\n", "\n"), secret.replace(/\s+/g, " ").trim()];
  const encoded = encodeURIComponent(secret.toWellFormed());
  const forms = [...plain.flatMap((form) => [form, escaped(form), escaped(escaped(form))]), encoded];
  return [...new Set(forms)].sort((a, b) => b.length - a.length);
}

/** The longest stretch of a form's opening that no escaping changes. It is empty if there is none. */
function clueOf(form: string): string {
  const stretches = form.slice(0, MIN_STUB).split(/[^ -~]|["\\]/);
  return stretches.reduce((longest, one) => (one.length > longest.length ? one : longest));
}

/** Puts stars in the place of a secret. Nothing gets longer, and what hardwon wrote keeps its shape. */
export class Eraser {
  occurrences = 0;
  readonly #forms: string[];
  /** The same, as the bytes of their UTF-8. */
  readonly #byteForms: string[];
  /** Bytes of which any text that it would erase holds one, however often that was escaped. */
  readonly #clues: string[];

  constructor(secret: string) {
    this.#forms = formsOf(secret);
    this.#byteForms = this.#forms.map((form) => Buffer.from(form).toString("latin1"));
    this.#clues = [...new Set(this.#byteForms.map(clueOf))];
  }

  /** A quick look, which spares nearly every file and line from being parsed. */
  mayHold(bytes: Buffer): boolean {
    return this.#clues.some((clue) => bytes.includes(clue));
  }

  fields(fields: Fields): Fields {
    const erase = (key: string, value: string): string => {
      if (STRUCTURE.has(key)) return value;
      const nested = JSON_FIELDS.has(key) ? parseJson(value) : undefined;
      return nested instanceof Object ? JSON.stringify(this.data(nested, key === "extra")) : this.#text(value);
    };
    return Object.fromEntries(Object.entries(fields).map(([key, value]) => [key, erase(key, value)]));
  }

  /** In `foreign` data, which another tool named, no key is structure. */
  data(value: unknown, foreign = false): unknown {
    if (typeof value === "string") return this.#text(value);
    if (Array.isArray(value)) return value.map((item) => this.data(item, foreign));
    if (typeof value !== "object" || value === null) return value;
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => {
        if (foreign) return [this.#text(key), this.data(item, true)];
        const isOwn = STRUCTURE.has(key) && [item].flat().every((one) => typeof one === "string");
        return [key, isOwn ? item : this.data(item)];
      }),
    );
  }

  /** For what cannot be parsed, and may not even be UTF-8. The length stays the same. */
  bytes(bytes: Buffer): Buffer {
    const ellipsis = Buffer.from(ELLIPSIS).toString("latin1");
    // The end of a torn line is a cut too, though nothing marks it.
    const erased = this.#erase(bytes.toString("latin1"), this.#byteForms, ellipsis);
    return Buffer.from(this.#withoutStub(erased, this.#byteForms), "latin1");
  }

  #text(text: string): string {
    return this.#erase(text, this.#forms, ELLIPSIS);
  }

  #erase(text: string, forms: string[], ellipsis: string): string {
    const whole = forms.reduce((rest, form) => rest.replaceAll(form, () => this.#stars(form.length)), text);
    return whole
      .split(ellipsis)
      .map((piece, at, all) => (at < all.length - 1 ? this.#withoutStub(piece, forms) : piece))
      .join(ellipsis);
  }

  #withoutStub(piece: string, forms: string[]): string {
    for (const form of forms) {
      const opening = form.slice(0, MIN_STUB);
      const earliest = Math.max(0, piece.length - form.length);
      for (let at = piece.indexOf(opening, earliest); at !== -1; at = piece.indexOf(opening, at + 1)) {
        if (form.startsWith(piece.slice(at))) return piece.slice(0, at) + this.#stars(piece.length - at);
      }
    }
    return piece;
  }

  #stars(length: number): string {
    this.occurrences++;
    return "*".repeat(length);
  }
}
