import { join } from "node:path";
import { JsonFolder } from "../store/json-folder.ts";

/** Which project first drafted each lesson about the machine, as one project sees it. */
export class FirstDrafts {
  readonly #claims: JsonFolder<string>;
  readonly #project: string;

  constructor(home: string, project: string) {
    this.#claims = new JsonFolder(join(home, "drafted"));
    this.#project = project;
  }

  /** The id of that project. */
  projectOf(key: string): string | undefined {
    return this.#claims.read(key);
  }

  /** Notes that this project has drafted a lesson, and tells whether another one did so first. */
  draftedElsewhere(key: string): boolean {
    const first = this.projectOf(key);
    if (!first) this.#claims.write(key, this.#project);
    return Boolean(first) && first !== this.#project;
  }

  /** Takes back this project's claim to have been first. */
  forget(key: string): void {
    if (this.projectOf(key) === this.#project) this.#claims.remove(key);
  }
}
