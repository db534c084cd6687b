import type { Cause } from "../types.ts";

const QUOTED = String.raw`['"\x60‘“](?<subject>[^'"\x60’”]+)['"\x60’”]`;
const FLAG = String.raw`['"\x60‘]?(?<subject>--?[A-Za-z][\w-]*)`;
const PATH = String.raw`['"\x60‘]?(?<![^\s'"\x60‘])(?<subject>(?:[A-Za-z]:)?[^\s:'"\x60’]+)['"\x60’]?`;
const UNKNOWN = "(?:unknown|unrecogni[sz]ed|unsupported|invalid|illegal|undefined|no such|not a valid)";
const ABSENT = "(?:was |is |could )?(?:not (?:be )?(?:found|defined|recogni[sz]ed)|does(?: no|n')t exist)";

/** The wordings of "there is no such thing", with the thing's name quoted or after a colon. */
const lacks = (things: string): string[] => [
  String.raw`\b(?:${UNKNOWN}|no|can(?:no|')t find|could(?: no|n')t find)(?: \w+)? (?:${things})(?: named| called)?:? ${QUOTED}`,
  String.raw`\b${UNKNOWN}(?: \w+)? (?:${things}): (?<subject>[^\s,]*[^\s,.])`,
  String.raw`\b(?:${things}) ${QUOTED} ${ABSENT}`,
];

const WORDINGS: ReadonlyArray<[Cause, string[]]> = [
  [
    "unknown-option",
    [
      ...lacks(
        "option|flag|switch|argument|parameter|(?:sub)?command|field|format|file type|choice|reporter|linters?|skill|agent type",
      ),
      String.raw`\b${UNKNOWN}(?: \w+)? (?:option|flag|switch|argument)s?:? ${FLAG}`,
      String.raw`(?<!\S)${FLAG}\S* (?:\w+ )?(?:(?:is|was|has been) (?:not (?:a |supported|recogni|allowed|valid)|no longer|removed|unknown|invalid)|wasn't expected|does(?: no|n')t exist)`,
      `: ${FLAG}: ${UNKNOWN} `,
      String.raw`\b(?:option|flag) ${QUOTED} (?:was|is|has been) (?:replaced|removed|renamed)`,
      String.raw`${QUOTED} is not a (?:valid |known )?(?:\w+ )?(?:sub)?command`,
    ],
  ],
  ["missing-script", lacks("script|task|target|recipe|goal")],
  [
    "not-found",
    [
      ...lacks("executable|program|binary"),
      String.raw`(?<subject>[\w.-]+) (?:executable|binary) ${ABSENT}`,
      String.raw`\bNo version is set for (?:command|shim):? (?<subject>\S+)`,
    ],
  ],
  ["permission", [`${PATH}: (?:permission denied|operation not permitted|read-only file system|access is denied)`]],
  [
    "missing-file",
    [
      `${PATH}: (?:(?:open|stat): )?(?:no such file or directory|(?:file|directory) not found)`,
      ...lacks("file|directory|folder|path"),
      String.raw`\b(?:no|can(?:no|')t find|could(?: no|n')t find)(?: an?)? (?<subject>[\w-]*\.[a-z]{2,6}) (?:file|found|in)\b`,
    ],
  ],
  [
    "invocation",
    [
      `${PATH}: (?:is|not) a directory`,
      `${QUOTED} (?:did not match any|matched no) `,
      ...lacks("profile|context|workspace|project|branch|remote|revision|service"),
    ],
  ],
];

const PATTERNS = WORDINGS.flatMap(([cause, sources]) =>
  sources.map((source) => ({ cause, pattern: new RegExp(source, "i") })),
);

/**
 * The word that an error refuses, in wordings that many programs share. They are too loose to prove a failure or to
 * read a compiler by, so they are tried only on a line that is already known to be a program's own error.
 */
export function refusedWord(message: string): { cause: Cause; subject: string } | undefined {
  for (const { cause, pattern } of PATTERNS) {
    const subject = pattern.exec(message)?.groups?.subject;
    if (subject) return { cause, subject };
  }
  return undefined;
}
