import type { PrivateWords } from "../redact/private-details.ts";
import { findingId, type ScanFinding, scanText } from "../redact/scan.ts";
import { findSecrets, redact } from "../redact/secrets.ts";
import { findCheckout, normaliseRemote, remoteUrls } from "../store/git.ts";
import { damageIn, decodeMarkingDamage, isDamaged } from "../store/text.ts";
import { SKILL_FILE } from "./folders.ts";
import { parseSkill } from "./front-matter.ts";
import type { Tree, TreeFile } from "./tree.ts";

export const FRONT_MATTER = "front matter";
export const INVALID_TEXT = "invalid text";
const SECRET_FILE =
  /(?:^|\/)(?:\.env(?:\.(?!example|sample)\w+)?|\.netrc|\.pgpass|id_(?:rsa|ed25519|ecdsa)|cookies?(?:\.txt)?|.*\.(?:key|p12|pfx|keystore))$/i;

/** What is private to the repositories around some folders, and to the user. */
export function privateWords(terms: string[], folders: string[]): PrivateWords {
  const checkouts = folders.flatMap((folder) => findCheckout(folder) ?? []);
  return { terms, remotes: [...new Set(checkouts.flatMap(remoteUrls).map(normaliseRemote))] };
}

/** Undefined for a file that is not valid text. */
export function textOf({ bytes }: TreeFile): string | undefined {
  const text = decodeMarkingDamage(bytes);
  return isDamaged(text) ? undefined : text;
}

/** A credential that decoding loses: inside a binary file, appended to UTF-16, or in UTF-16 with no byte order mark. */
function hidesSecret(bytes: Buffer, isScanned: boolean): boolean {
  if (!bytes.includes(0)) return false;
  const raw = bytes.toString("latin1");
  return (isScanned ? ["\n"] : ["\n", ""]).some((gap) => findSecrets(raw.replaceAll("\0", gap)).length > 0);
}

function scanFile(file: TreeFile, words: PrivateWords): ScanFinding[] {
  const { path, bytes } = file;
  const text = decodeMarkingDamage(bytes);
  const damage = damageIn(text);
  const whole = (kind: string, why: string): ScanFinding => ({
    id: findingId(path, kind, bytes.toString("base64")),
    file: path,
    line: 1,
    kind,
    text: why,
  });
  const unscanned = (): ScanFinding =>
    bytes.includes(0)
      ? whole("binary file", "it cannot be scanned, so look at it yourself or, if it is text, save it as UTF-8")
      : whole(INVALID_TEXT, `it is ${damage}, so save it as UTF-8`);
  const content = damage ? [unscanned()] : scanText(path, text, words);
  const hidden = hidesSecret(bytes, !damage);
  return [
    ...scanText(path, path, words).map((finding) => ({
      ...finding,
      id: findingId("name", finding.id),
      kind: `${finding.kind} in a file's name`,
    })),
    ...(SECRET_FILE.test(path) ? [whole("secret file", "a file of this name usually holds credentials")] : []),
    ...(hidden ? [whole("embedded secret", "its raw bytes hold a credential")] : []),
    ...content,
  ];
}

function frontMatterProblem(tree: Tree, name: string): string | undefined {
  const main = tree.find(({ path }) => path === SKILL_FILE);
  const skill = main ? parseSkill(decodeMarkingDamage(main.bytes)) : "the file is missing";
  if (typeof skill === "string") return skill;
  return skill.name === name ? undefined : `its name must be that of its folder, ${name}`;
}

/** Checks every file of a skill that is to be published under a name. */
export function scanSkill(tree: Tree, name: string, words: PrivateWords): ScanFinding[] {
  const problem = frontMatterProblem(tree, name);
  return [
    ...(problem ? [{ id: findingId(FRONT_MATTER), file: SKILL_FILE, line: 1, kind: FRONT_MATTER, text: problem }] : []),
    ...scanText("(its name)", name, words),
    ...tree.flatMap((file) => scanFile(file, words).map((finding) => ({ ...finding, file: redact(file.path) }))),
  ];
}
