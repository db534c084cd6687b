import { programOf, typed } from "../../shell/steps.ts";
import type { NamedTest } from "./named-test.ts";

/** A word with no quote or expansion, but perhaps a list in braces at its end, which must stay outside the quotes. */
const UNQUOTED = /^([^$`~{}()<>\\'"]+)(\{[\w.]+(?:,[\w.]+)+\})?$/;

/** Tests the argument `<word>`, and gives its parts as `<head>` and `<list>`. */
const ofUnquoted =
  (isMeantAsTyped: (head: string, previous: string, program: string) => boolean): NamedTest["run"] =>
  ({ step, names: { word = "" } }) => {
    const at = step?.argv.indexOf(word, 1) ?? -1;
    if (!step || at === -1) return false;
    const [, head, list = ""] = UNQUOTED.exec(typed(step, [word])) ?? [];
    return head !== undefined && isMeantAsTyped(head, step.argv[at - 1] ?? "", programOf(step)) && { head, list };
  };

const QUOTING = {
  command: "... <word> ...",
  becomes: "... '<head>'<list> ...",
  says: "by putting <word> in single quotes, apart from a list such as `{a,b}` at its end",
};

const FLAG_OR_URL = /^--?[\w-]+=.*[*?[]|^https?:\/\/.*[*?[]|^[^*]+\?\w+=/;
const ROUTE = /^[^*?]*\/\[{1,2}((?:\.{3})?[a-z]\w+)\]{1,2}(?:[/.][^*?]*)?$/i;
const EXTRAS = /^[\w.-]+\[[a-z][\w,-]+\]$/i;

/** `app/[id]/page.tsx`. A set of characters, as in `logs/[abc]`, is written in order. */
function isRoute(word: string): boolean {
  const [, name = ""] = ROUTE.exec(word) ?? [];
  return name.startsWith(".") || name !== [...name].sort().join("");
}

/** Whether a word with `*`, `?` or `[` is for its program to read, and not for the shell. */
export const isNonPattern = (head: string, previous: string, program: string): boolean =>
  FLAG_OR_URL.test(head) ||
  isRoute(head) ||
  (EXTRAS.test(head) && /^(?:pip[3x]?|uv|poetry)$/.test(program)) ||
  (/[*?]/.test(head) && program === "find" && /^-i?(?:name|path)$/.test(previous));

export const QUOTING_TESTS: Record<string, NamedTest> = {
  "unquoted-equals": {
    says: "<word> starts with `==` and has no quotes",
    rewrite: QUOTING,
    run: ofUnquoted((head) => head.startsWith("==")),
  },
  "unquoted-non-pattern": {
    says: "<word> has `*`, `?` or `[` outside quotes, but is a flag's value, a URL, a route or a package with extras",
    rewrite: QUOTING,
    run: ofUnquoted(isNonPattern),
  },
};
