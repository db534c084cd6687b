import { join } from "node:path";
import { sandbox, tempFolder, writeFiles } from "../support/sandbox.ts";

export const TOKEN = ["ghp", "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"].join("_");
export const skill = (name, body = "Run the script.") =>
  `---\nname: ${name}\ndescription: How to ship.\n---\n\n${body}\n`;

export const PLANTED = {
  "ship/SKILL.md": skill("ship", "Ship Globex Corp's app to https://deploy.acme.internal/app"),
  "ship/scripts/go.sh": `#!/bin/sh\nlogin ${TOKEN}\n`,
};

/** A user with private skills, of which `ship` is listed and staged. */
export function staged(files = { "ship/SKILL.md": skill("ship") }, box = sandbox()) {
  const source = writeFiles(tempFolder(), files);
  const to = join(tempFolder(), "public");
  box.configure({ privateTerms: ["Globex Corp"] });
  box.json("skills", "add", "ship", "--source", source);
  box.json("skills", "sync", "--skill", "ship");
  const skills = (...args) => box.run(["skills", ...args]);
  const stage = () => box.json("skills", "list").find(({ name }) => name === "ship");
  return { ...box, source, to, skills, stage, privateFolder: join(box.home, "skills") };
}
export const refused = (cause, status = 1) => ({ status, stderr: expect.stringMatching(cause) });
