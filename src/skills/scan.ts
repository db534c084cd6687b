import type { PrivateWords } from "../redact/private-details.ts";
import { type Finding, findingId, scanText } from "../redact/scan.ts";
import { findSecrets, redact } from "../redact/secrets.ts";
import { decodeText } from "../store/files.ts";
import { findCheckout, normaliseRemote, remoteUrls } from "../store/git.ts";
import { SKILL_FILE } from "./folders.ts";
import { parseSkill } from "./front-matter.ts";
import type { Tree, TreeFile } from "./tree.ts";

export const FRONT_MATTER = "front matter";
const SECRET_FILE =
  /(?:^|\/)(?:\.env(?:\.(?!example|sample)\w+)?|\.netrc|\.pgpass|id_(?:rsa|ed25519|ecdsa)|cookies?(?:\.txt)?|.*\.(?:key|p12|pfx|keystore))$/i;

/** What is private to the repositories around some folders, and to the user. */
export function privateWords(terms: string[], folders: string[]): PrivateWords {
  const checkouts = folders.flatMap((folder) => findCheckout(folder) ?? []);
  return { terms, remotes: [...new Set(checkouts.flatMap(remoteUrls).map(normaliseRemote))] };
}

/** Undefined for a binary file. */
export function textOf({ bytes }: TreeFile): string | undefined {
  const text = decodeText(bytes);
  const isWide = bytes.includes(0);
  return text.includes("\0") || (isWide && /[^\P{Cc}\s]|\ufffd/u.test(text)) || (isWide && !/[a-z]{2}|\n/i.test(text))
    ? undefined
    : text;
}

function scanFile(file: TreeFile, words: PrivateWords): Finding[] {
  const { path, bytes } = file;
  const text = textOf(file);
  const whole = (kind: string, why: string): Finding => ({
    id: findingId(path, kind, bytes.toString("base64")),
    file: path,
    line: 1,
    kind,
    text: why,
  });
  return [
    ...scanText(path, path, words).map((finding) => ({
      ...finding,
      id: findingId("name", finding.id),
      kind: `${finding.kind} in a file's name`,
    })),
    ...(SECRET_FILE.test(path) ? [whole("secret file", "a file of this name usually holds credentials")] : []),
    // Plain text inside a binary file, or appended to one in UTF-16, is lost in decoding.
    ...(bytes.includes(0) && findSecrets(bytes.toString("latin1").replaceAll("\0", "\n")).length > 0
      ? [whole("embedded secret", "its raw bytes hold a credential")]
      : []),
    ...(text === undefined
      ? [whole("binary file", "it cannot be scanned, so look at it yourself")]
      : scanText(path, text, words)),
  ];
}

function frontMatterProblem(tree: Tree, name: string): string | undefined {
  const main = tree.find(({ path }) => path === SKILL_FILE);
  const skill = main ? parseSkill(textOf(main) ?? "") : "the file is missing";
  if (typeof skill === "string") return skill;
  return skill.name === name ? undefined : `its name must be that of its folder, ${name}`;
}

/** Checks every file of a skill that is to be published under a name. */
export function scanSkill(tree: Tree, name: string, words: PrivateWords): Finding[] {
  const problem = frontMatterProblem(tree, name);
  return [
    ...(problem ? [{ id: findingId(FRONT_MATTER), file: SKILL_FILE, line: 1, kind: FRONT_MATTER, text: problem }] : []),
    ...scanText("(its name)", name, words),
    ...tree.flatMap((file) => scanFile(file, words).map((finding) => ({ ...finding, file: redact(file.path) }))),
  ];
}
