import { createHash } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { deflateSync } from "node:zlib";

function writeObject(gitDir: string, type: string, content: string) {
  const object = `${type} ${Buffer.byteLength(content)}\0${content}`;
  const id = createHash("sha1").update(object).digest("hex");
  mkdirSync(join(gitDir, "objects", id.slice(0, 2)), { recursive: true });
  writeFileSync(join(gitDir, "objects", id.slice(0, 2), id.slice(2)), deflateSync(object));
  return id;
}

/** What `git init` and an empty commit leave. A copied template would give every repository the same root commit. */
export function writeEmptyRepository(folder: string, message: string) {
  const gitDir = join(folder, ".git");
  for (const name of ["hooks", "info", "refs/heads", "refs/tags"]) mkdirSync(join(gitDir, name), { recursive: true });
  const person = `Test <test@example.com> ${Math.floor(Date.now() / 1000)} +0000`;
  const tree = writeObject(gitDir, "tree", "");
  const commit = writeObject(gitDir, "commit", `tree ${tree}\nauthor ${person}\ncommitter ${person}\n\n${message}\n`);
  const files = {
    HEAD: "ref: refs/heads/main\n",
    config: "[core]\n\trepositoryformatversion = 0\n\tfilemode = true\n\tbare = false\n\tlogallrefupdates = true\n",
    "info/exclude": "# Patterns that git ignores in this clone alone.\n",
    "refs/heads/main": `${commit}\n`,
  };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(gitDir, name), content);
}
