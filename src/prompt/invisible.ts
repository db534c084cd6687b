/* Characters that a person does not see, or that change how the rest is shown. A reviewer gets them spelled out, and a model never. */

const CONTROL = String.raw`[^\P{Cc}\n\t]|[\u2028\u2029]`;
const UNSEEN = String.raw`[\p{Default_Ignorable_Code_Point}\ufff9-\ufffb]`;

const PICTURE = String.raw`\p{Extended_Pictographic}`;
const JOINING = ["Arab", "Syrc", "Deva", "Beng", "Guru", "Gujr", "Orya", "Taml", "Telu", "Knda", "Mlym", "Sinh"];
const JOINING_LETTER = `(?!${UNSEEN})[${JOINING.map((script) => String.raw`\p{Script_Extensions=${script}}`).join("")}]`;

/** One such character that shapes its neighbours is part of the spelling: of an emoji, or of a Persian or Indic word. */
const SPELLING = [
  String.raw`(?<=${PICTURE})[\ufe0e\ufe0f]`,
  String.raw`(?<=[\d#*])\ufe0f\u20e3`,
  String.raw`(?<=${PICTURE}[\ufe0f\p{Emoji_Modifier}]?)\u200d${PICTURE}`,
  String.raw`(?<=${JOINING_LETTER})[\u200c\u200d]${JOINING_LETTER}`,
].join("|");

const INVISIBLE = new RegExp(`${CONTROL}|(?=${UNSEEN})(?!${SPELLING}).`, "gu");

/** Most text is plain, and spares a process the compiling of that pattern. */
export const replaceInvisible = (text: string, by: (mark: string) => string): string =>
  /[^\n\t -~]/.test(text) ? text.replace(INVISIBLE, by) : text;

/** A rare kind of line break becomes a space, so that two words stay two. */
export const withoutInvisible = (text: string): string =>
  replaceInvisible(text.replaceAll("\r\n", "\n"), (mark) => (/[\r\v\f\x85\u2028\u2029]/.test(mark) ? " " : ""));

/** For a terminal. Spelled as JSON spells it, so that JSON output parses to the same value. */
export const spelledOut = (text: string): string =>
  replaceInvisible(text, (mark) =>
    mark.replace(/[\s\S]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`),
  );
