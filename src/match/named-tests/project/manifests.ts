import { isWithin, resolvePath } from "../../../shell/paths.ts";
import { programOf } from "../../../shell/steps.ts";
import { PACKAGE_MANAGERS } from "../../../shell/tasks.ts";
import { asFound, type NamedTest, surestOf } from "../named-test.ts";
import { ofCommand } from "./failed.ts";
import { exists, foldersWith, seenFrom } from "./places.ts";

const MANIFESTS = new Map<string, string[]>([
  ...[...PACKAGE_MANAGERS].map((name): [string, string[]] => [name, ["package.json"]]),
  ...Object.entries({
    bundle: ["Gemfile"],
    cargo: ["Cargo.toml"],
    composer: ["composer.json"],
    docker: ["compose.yaml", "compose.yml", "docker-compose.yml", "docker-compose.yaml"],
    git: [".git"],
    go: ["go.mod"],
    just: ["justfile", "Justfile"],
    make: ["Makefile"],
    mix: ["mix.exs"],
    mvn: ["pom.xml"],
    poetry: ["pyproject.toml"],
    swift: ["Package.swift"],
    uv: ["pyproject.toml"],
  }),
]);

/** The files by which a program knows its project. */
export const manifestsOf = (program: string): string[] => MANIFESTS.get(program) ?? [];

export const MANIFEST_TESTS: Record<string, NamedTest> = {
  "manifest-elsewhere": {
    says: "the program's manifest is in another folder of the project",
    run: ofCommand((call, step) => {
      const { dir, argv } = step;
      const names = manifestsOf(programOf(step));
      const folders = foldersWith(call, names);
      if (folders.includes(dir) || argv.some((word) => /^(?:-C|--(?:prefix|dir|cwd|\w+-path))(?:=|$)/.test(word)))
        return false;
      const above = folders
        .filter((folder) => folder === "." || isWithin(folder, dir))
        .sort()
        .slice(-1);
      // The members of a workspace are reached from its top.
      const tops = folders.filter((folder) => !folders.some((other) => other !== folder && isWithin(other, folder)));
      const named = tops.filter((folder) => argv.slice(1).some((word) => isWithin(folder, resolvePath(dir, word))));
      const found = surestOf([above, named, tops]);
      const manifest = names.find((name) => exists(call, resolvePath(found[0] ?? dir, name)));
      const seen = found.map((folder) => seenFrom(dir, folder));
      return manifest !== undefined && asFound(seen, { manifest });
    }),
  },
};
