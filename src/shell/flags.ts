import { words } from "./words.ts";

// Flags that mean the same to every program that has them. Those of one program are in `programs.ts`.

export const NAMES_DIRECTORY = words("-C --dir --prefix --cwd --directory --chdir --cd --working-directory");
export const NAMES_PACKAGE = words("-F --filter --workspace workspace --scope --projects");
export const WRITES = words(
  "--write --fix --apply --apply-unsafe --autocorrect --autocorrect-all --auto-correct --in-place",
);
export const ONLY_CHECKS = words("--check --check-only --diff --dry-run --verify-no-changes --list-different");
