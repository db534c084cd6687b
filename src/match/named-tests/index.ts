import { GH_TESTS } from "./git/gh-fields.ts";
import { REF_TESTS } from "./git/refs.ts";
import { DIRECTORY_TESTS } from "./kept-directory.ts";
import type { NamedTest } from "./named-test.ts";
import { PROGRAM_TESTS } from "./programs.ts";
import { INSTALL_TESTS } from "./project/installed.ts";
import { MANIFEST_TESTS } from "./project/manifests.ts";
import { PATH_TESTS } from "./project/paths.ts";
import { SCRIPT_TESTS } from "./project/scripts.ts";
import { WORKSPACE_TESTS } from "./project/workspaces.ts";
import { SANDBOX_TESTS } from "./sandbox.ts";
import { SHELL_TESTS } from "./shell.ts";
import { LINE_TESTS } from "./unprepared.ts";
import { QUOTING_TESTS } from "./unquoted.ts";
import { ZSH_TESTS } from "./zsh-words.ts";

/** Stored lessons hold these names, so none is ever changed. */
export const NAMED_TESTS: ReadonlyMap<string, NamedTest> = new Map(
  Object.entries({
    ...DIRECTORY_TESTS,
    ...GH_TESTS,
    ...INSTALL_TESTS,
    ...LINE_TESTS,
    ...MANIFEST_TESTS,
    ...PATH_TESTS,
    ...PROGRAM_TESTS,
    ...QUOTING_TESTS,
    ...REF_TESTS,
    ...SANDBOX_TESTS,
    ...SCRIPT_TESTS,
    ...SHELL_TESTS,
    ...WORKSPACE_TESTS,
    ...ZSH_TESTS,
  }),
);
