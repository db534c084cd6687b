import { backslashesLost } from "./backslashes-lost.ts";
import { backticksInText } from "./backticks-in-text.ts";
import { bangEscaped } from "./bang-escaped.ts";
import { endedItself } from "./ended-itself.ts";
import { GIT_TESTS } from "./git/index.ts";
import { inCodexSandbox } from "./in-codex-sandbox.ts";
import { keptDirectory } from "./kept-directory.ts";
import { listensNow } from "./listens-now.ts";
import type { NamedTest } from "./named-test.ts";
import { noSchemaRead } from "./no-schema-read.ts";
import { notAskedFor } from "./not-asked-for.ts";
import { onlyServes } from "./only-serves.ts";
import { pathConverted } from "./path-converted.ts";
import { portableSed } from "./portable-sed.ts";
import { PROJECT_TESTS } from "./project/index.ts";
import { sandboxed } from "./sandboxed.ts";
import { noFallback, unprepared } from "./unprepared.ts";
import { unquotedEquals, unquotedNonPattern } from "./unquoted.ts";
import { equalsWord, patternCost, patternMeant } from "./zsh-words.ts";

/** Stored lessons hold these names, so none is ever changed. */
export const NAMED_TESTS: ReadonlyMap<string, NamedTest> = new Map(
  Object.entries({
    ...GIT_TESTS,
    ...PROJECT_TESTS,
    "no-fallback": noFallback,
    sandboxed,
    unprepared,
    "backslashes-lost": backslashesLost,
    "backticks-in-text": backticksInText,
    "bang-escaped": bangEscaped,
    "ended-itself": endedItself,
    "equals-word": equalsWord,
    "in-codex-sandbox": inCodexSandbox,
    "kept-directory": keptDirectory,
    "listens-now": listensNow,
    "no-schema-read": noSchemaRead,
    "not-asked-for": notAskedFor,
    "only-serves": onlyServes,
    "path-converted": pathConverted,
    "pattern-cost": patternCost,
    "pattern-meant": patternMeant,
    "portable-sed": portableSed,
    "unquoted-equals": unquotedEquals,
    "unquoted-non-pattern": unquotedNonPattern,
  }),
);
