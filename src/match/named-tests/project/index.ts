import type { NamedTest } from "../named-test.ts";
import {
  localProgram,
  managedPython,
  moduleInPackage,
  moduleInVenv,
  noOwnPython,
  nothingInstalled,
  scriptOutside,
  variableInDotenv,
} from "./installed.ts";
import { manifestElsewhere } from "./manifests.ts";
import {
  alreadyThere,
  notExecutable,
  packageIsFolder,
  pathElsewhere,
  pathFromAbove,
  pathMisspelled,
  patternElsewhere,
} from "./paths.ts";
import { scriptElsewhere, scriptMisnamed } from "./scripts.ts";
import { packageMisnamed, packageScriptMisnamed, scriptInRoot, scriptIsProgram } from "./workspaces.ts";

export const PROJECT_TESTS: Record<string, NamedTest> = {
  "already-there": alreadyThere,
  "local-program": localProgram,
  "managed-python": managedPython,
  "manifest-elsewhere": manifestElsewhere,
  "module-in-package": moduleInPackage,
  "module-in-venv": moduleInVenv,
  "no-own-python": noOwnPython,
  "not-executable": notExecutable,
  "nothing-installed": nothingInstalled,
  "package-is-folder": packageIsFolder,
  "package-misnamed": packageMisnamed,
  "package-script-misnamed": packageScriptMisnamed,
  "path-elsewhere": pathElsewhere,
  "path-from-above": pathFromAbove,
  "path-misspelled": pathMisspelled,
  "pattern-elsewhere": patternElsewhere,
  "script-elsewhere": scriptElsewhere,
  "script-in-root": scriptInRoot,
  "script-is-program": scriptIsProgram,
  "script-misnamed": scriptMisnamed,
  "script-outside": scriptOutside,
  "variable-in-dotenv": variableInDotenv,
};
