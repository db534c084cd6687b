import { z } from "zod";
import { ifPresent, parseJson, readText, replaceFile } from "../store/files.ts";
import { jsonProblem } from "../store/json-schemas.ts";
import { checkVersion, FORMAT_VERSION } from "../store/log.ts";
import { Refusal } from "../store/refusal.ts";

/** A JSON file that lists skills, which a person may edit. Keys that are not known are kept. */
export class IndexFile<Item extends object> {
  readonly path: string;
  readonly #schema: z.ZodType<{ version: number; skills: Item[] }>;
  readonly #mode: number | undefined;

  constructor(path: string, item: z.ZodType<Item>, mode?: number) {
    this.path = path;
    this.#schema = z.looseObject({ version: z.int().default(FORMAT_VERSION), skills: z.array(item) });
    this.#mode = mode;
  }

  /** Undefined if there is no such file. */
  read(): Item[] | undefined {
    return this.#document()?.skills;
  }

  /** Adds an item, in the place of any that `isSame` picks. */
  put(item: Item, isSame: (other: Item) => boolean): void {
    const document = this.#document() ?? { version: FORMAT_VERSION, skills: [] };
    const skills = document.skills.some(isSame)
      ? document.skills.map((other) => (isSame(other) ? item : other))
      : [...document.skills, item];
    replaceFile(this.path, `${JSON.stringify({ ...document, skills }, null, 2)}\n`, this.#mode);
  }

  #document(): { version: number; skills: Item[] } | undefined {
    const text = ifPresent(() => readText(this.path));
    if (text === undefined) return undefined;
    const value = parseJson(text);
    checkVersion(z.object({ version: z.number() }).safeParse(value).data?.version ?? FORMAT_VERSION, this.path);
    const { data, error } = this.#schema.safeParse(value);
    if (data) return data;
    throw new Refusal("invalid", `${this.path} is invalid: ${jsonProblem(value, error)}. Mend it, or move it away.`);
  }
}
