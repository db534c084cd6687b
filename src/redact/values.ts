import { oneOf, type Telling } from "./names.ts";
import { looksOf } from "./shapes.ts";

/** A reference, a placeholder or a mask: it names a secret without being one. */
export const isReference = (value: string): boolean =>
  /^(?:\\?\$[{(]|\\?\$(?:env:)?(?:[A-Z_][A-Z\d_]*|[a-z_]+|\d)\W?$|%\w+%|%s$|<|\{\{|\{\w*\}|\[REDACTED|\*{3}|x{3,}$|\.{3}|…|process\.env|os\.environ|import\.meta)/.test(
    value,
  );

const KEYWORD = oneOf(String.raw`
  true false yes no on off null nil none undefined unset empty string str number boolean any unknown required optional missing
  invalid expired ok passed failed skipped (?:en|dis)abled? auto always never include omit same-origin \d{1,3} \d+\.\d+ \d+[smhd] \W*`);
const STAND_IN =
  /^(?:(?:test|testing|dummy|fake|mock|stub|example|placeholder|unused|local|dev|foo|bar|x)(?:[_-](?:api|key|token|secret|value))*|your[_-][a-z_-]+)$/i;
const PLACE = /^(?:\.{0,2}\/|~\/|\$\w+\/|[A-Za-z]:\\|\.\\|[a-z][a-z\d+]*:\/\/|(?:file|sqlite):)/;
const FOLDER = /^(?:\.{1,2}|~|\/(?:[a-z]{3,}|Users))\//;
const FILE =
  /^[\w@./\\-]+\.(?:json|ya?ml|toml|ini|conf|cfg|env|txt|pem|key|pub|crt|p8|p12|pfx|jks|gpg|asc|db|sqlite3?|sh|[jt]sx?|py|go|rs|rb|java)(?::\d+)*$/;
/** However generated its parts, this is a resource's name, or a path with an extension. */
const RESOURCE = /^arn:|^[\w@.-]+(?:\/[\w@.=-]+)+\.[a-z]{2,8}$/;
const CODE = /^-|[\s([<{]|::/;
/** A word, a number or both, as people write them: `users`, `SHA256`, `x64`, `30d`, `nextPage2`. */
const WRITTEN =
  /^(?:(?:[A-Z]?[a-z]{1,19}|[A-Z]{1,19})(?:(?:8|16|32|64)?[A-Z][a-z]{2,19})*(?:[A-Z]{2,5})?\d*|\d+[A-Za-z]{0,2}|\d+T\d+Z?)$/;

/** Whether some part of it is neither a word nor a number. */
export const isGenerated = (value: string): boolean =>
  value.length >= 8 && (value.match(/[A-Za-z\d]{6,}/g) ?? []).some((part) => !WRITTEN.test(part));

/** Whether it holds a long run of digits and letters of both cases, which neither a name nor a hexadecimal hash does. */
export const isRandom = (value: string): boolean =>
  (value.match(/[A-Za-z\d]{16,}/g) ?? []).some(
    (part) => [/[a-z]/, /[A-Z]/, /\d\D+\d/].every((kind) => kind.test(part)) && !WRITTEN.test(part),
  );

const isPlace = (value: string): boolean =>
  (value.includes(".") && FILE.test(value)) ||
  FOLDER.test(value) ||
  RESOURCE.test(value) ||
  (PLACE.test(value) && !isGenerated(value));

/** Whether it would pass for a secret with little else to go by: generated, or a word with digits or signs in it. */
export function looksSecret(value: string): boolean {
  if (value.length < 7 || isReference(value) || isPlace(value) || CODE.test(value)) return false;
  return (
    isGenerated(value) ||
    /^[A-Za-z]{4,}\d+$/.test(value) ||
    looksOf(value) === "phrase" ||
    [/[!#$%^*@]/, /\d/, /[A-Za-z]/].every((kind) => kind.test(value))
  );
}

/** Whether a value that is surely given to a telling name is a secret. */
export function isSecretValue(value: string, telling: Telling): boolean {
  if (isReference(value) || KEYWORD.test(value) || isPlace(value)) return false;
  // A URL's own password is found by its shape, and the rest of it is worth keeping.
  if (telling === "maybe")
    return /^\w+:[^\s/:]+$/.test(value)
      ? looksSecret(value.slice(value.indexOf(":") + 1))
      : !/:\/\/|@tcp\(|=[^=]/.test(value) && value.length >= 8 && looksSecret(value);
  return telling === "password" || !(STAND_IN.test(value) || /^\d{1,5}$/.test(value));
}
