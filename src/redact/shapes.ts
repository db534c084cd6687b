import { anyOf } from "./names.ts";

/**
 * What a value is by its looks alone. A `password` has a sign in it that no name has, and a `phrase` is words and a
 * number, as a name may be too. `random` is generated in both cases. An `opaque` one may as well be a hash or an id.
 */
export type Looks = "password" | "phrase" | "random" | "opaque";

export const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;

/** What shows by its form that it is something else. */
const KNOWN = anyOf(
  /^--|^-[A-Za-z]+$/, // flags
  /^[.~@*]|^\/?[a-z][a-z\d_.-]{2,}\/|^\/[A-Z][a-z]+\/|^\/\/|\/[a-z_.-]{4,}\//, // a path
  /[./][a-z]{2,5}\d?$|\.\.|\*\*|\(\)/, // a file, a range, a glob or a call
  /^(?:-[A-Z])?[\da-f]{7,19}\W*$|@[\da-f]{6,}$/, // a short hash
  /^[\d.TZ+-]+$|\d\.\d+\.\d/, // a time or a version
  /^(?:sha\d+-|nonce-|pk[_.]|0x|Qm\w{44}$|AAAA[BCE]|MII)/, // an encoding that says what it is
);
/** Signs and digits that belong to code, and not to a password. */
const CODE = anyOf(
  /^[-$%#*&\d]|[/()]/, // an option, a variable or a sum
  /\..*[*$#]|[*$#].*[._].*_|\$[a-z]+\$|\$\d$/, // a member
  /\d\.\d|@\dx|%[023][\dA-F].*[A-Za-z]/, // a number, an image's scale or an escape
  /^[a-z_.-]+\d*[@#!]\W?v?\d+(?:!\w+)?$/, // an object's address, or a package at a version
);
/** Names that are made of words and a number, as a password is. */
const NUMBERED_NAME = anyOf(
  /^[Tt]est|^Benchmark/,
  /^[a-z]+2[a-z]+$/, // json2yaml
  /\d[a-z]{1,2}$|\d[A-Z]{1,2}(?:[_-]|$)|[A-Z]{3}/, // a size or a model
  /^[a-z]\w*\.\w+$/, // a member
  /^[a-z]+\d{4}[a-z]/, // a citation
);
/** A number that belongs to a technical term. */
const TERM =
  /^(?:(?:sha|md|aes|rsa|[hre]s|ed|[a-z]|utf|base|u?int|float|win|arm|amd|crc|pkcs|iso|rfc|cve|tls|ssl|http|ipv|o?auth|argon|pbkdf|fido|saml|ec|log|route|python|net)-?\d+|2fa)$/i;

const hasBothCases = (text: string): boolean => /[a-z]/.test(text) && /[A-Z]/.test(text);

/** The share of a text's letters and digits that reads as words. */
function wordShare(text: string): number {
  const words = (text.match(/[A-Z][a-z]{2,}|[a-z]{4,}/g) ?? []).filter((word) => /[aeiouy]/i.test(word));
  return words.join("").length / text.replace(/[\W_]/g, "").length;
}

/** Names change between letters, capitals and digits far less often than chance does. */
function isScrambled(value: string): boolean {
  const pieces = value.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? [];
  const { length } = pieces.join("");
  return length >= 10 && length / pieces.length < 3.2 && wordShare(value) < 0.55;
}

/** The looks of a value that a person may have made up. */
function chosenLooks(value: string): Looks | undefined {
  if (value.length > 40 || CODE.test(value.replace(/^(\w+)[()](?=\w+$)/, "$1"))) return undefined;
  const plain = value.replace(/2fa|(?:[A-Z]?[a-z]+|[A-Z]+)-?\d+/g, (part) => (TERM.test(part) ? "" : part));
  // People write digits and signs for letters.
  const letters = value.replace(/([A-Za-z])[0134@$](?=[a-z])/g, "$1e").replace(/[^A-Za-z]/g, "");
  if (letters.length < 5 || wordShare(letters) < 0.6) return undefined;
  if (/[!#$%^*@&]/.test(value)) return /\d/.test(value) ? "password" : undefined;
  if (!/\d/.test(plain) || NUMBERED_NAME.test(value)) return undefined;
  return hasBothCases(plain) || /^[a-z]{3,}\d+[a-z]{3,}\d*$/.test(plain) ? "phrase" : undefined;
}

export function looksOf(value: string): Looks | undefined {
  if (value.length < 8 || KNOWN.test(value) || /[^!-~]/.test(value)) return undefined;
  if (UUID.test(value)) return "opaque";
  const longest = value.split(/[_.-]/).reduce((a, b) => (b.length > a.length ? b : a));
  if (!hasBothCases(longest) && /^[A-Za-z\d]{20,}$/.test(longest) && /\d\D+\d/.test(longest))
    return value.length - longest.length <= 8 ? "opaque" : undefined;
  if (!hasBothCases(longest) || longest.length < 10 || !isScrambled(value)) return chosenLooks(value);
  // Services put the type of an id in front of it. They do so with keys too, but most of those are longer.
  return /^[a-z]{2,8}_\w{1,29}$/.test(value) ? "opaque" : "random";
}
