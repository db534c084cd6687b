import { expect, test } from "bun:test";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import manifest from "../package.json" with { type: "json" };
import { CHECKOUT } from "./support/sandbox.ts";

/** A layer imports only from those below it. Two in one row stand side by side, and neither imports the other. */
const LAYERS = [
  ["src/index.ts"],
  ["src/cli/"],
  ["src/history/", "src/improve/", "viewer/"],
  ["src/hosts/"],
  ["src/runtime/", "src/skills/"],
  ["src/lessons/"],
  ["src/session/"],
  ["src/memory/", "src/errors/"],
  ["src/migrations/"],
  ["src/match/"],
  ["src/read/"],
  ["src/shell/"],
  ["src/prompt/"],
  ["src/redact/"],
  ["src/store/"],
];
const PURE = /^src\/(?:match|read|shell|prompt|redact|session)\//;
/** It reads the package's own `packs/`, which is as fixed as its code. A bundle holds the result in its place. */
const PACKS_READER = "src/match/packs/read.ts";
/** Any other module of the runtime's may reach a file, a process or the network. */
const IMPURE = /^(?:bun\b|cross-spawn$|node:(?!(?:path|module|util|buffer)$))/;
const NOT_IN_A_HOST =
  /^(?:src\/(?:cli|history|improve)\/|viewer\/|commander$|preact\b|@opencode-ai\/|@modelcontextprotocol\/|bun\b)/;
const DESCRIPTORS = /^src\/hosts\/(?:list|[\w-]+\/host)\.ts$/;
const BUN_ONLY = /\bBun\.\w|\bimport\.meta\.(?:dir|file|path|env)\b/;
const IMPORT = /^(?:import|export)\s+(type\s)?(?:[\w\s{},*$]*?\bfrom\s+)?"([^"]+)"|\bimport\(\s*"([^"]+)"/gm;

const sourceOf = (file: string): string => readFileSync(join(CHECKOUT, file), "utf8");

/** What a source imports: a file by its path in the checkout, or a package by its name. */
const importsIn = (file: string, source: string) =>
  [...source.matchAll(IMPORT)].map(([, type, named, loaded]) => {
    const name = named ?? loaded;
    return {
      target: name.startsWith(".") ? join(dirname(file), name) : name,
      typeOnly: Boolean(type),
      onDemand: !named,
    };
  });

const sourcesIn = (folder: string): string[] =>
  readdirSync(join(CHECKOUT, folder), { recursive: true, encoding: "utf8" })
    .filter((name) => /\.tsx?$/.test(name))
    .map((name) => join(folder, name));

const FILES = ["src", "viewer"].flatMap(sourcesIn);
const IMPORTS = new Map(FILES.map((file) => [file, importsIn(file, sourceOf(file))]));
const EDGES = [...IMPORTS].flatMap(([file, imports]) => imports.map((one) => ({ file, ...one })));

const layerOf = (file: string) => LAYERS.flat().find((layer) => file.startsWith(layer));
const depthOf = (file: string) => LAYERS.findIndex((row) => row.includes(layerOf(file)));
const named = (edges) => edges.map(({ file, target }) => `${file} imports ${target}`);

/** The files that running these would load: at the start, or on demand too. */
function loadedBy(entries: string[], { atStart = false } = {}): Set<string> {
  const loaded = new Set(entries.map((entry) => join(entry)));
  for (const file of loaded) {
    for (const { target, typeOnly, onDemand } of IMPORTS.get(file))
      if (!typeOnly && !(atStart && onDemand) && IMPORTS.has(target)) loaded.add(target);
  }
  return loaded;
}

test("this check sees every import that Bun sees", () => {
  const missed = FILES.flatMap((file) => {
    const transpiler = new Bun.Transpiler({ loader: file.endsWith("x") ? "tsx" : "ts" });
    const seen = IMPORTS.get(file).map(({ target }) => target);
    return transpiler
      .scanImports(sourceOf(file).replace(/^#!.*/, ""))
      .filter(({ path }) => path.startsWith(".") && !seen.includes(join(dirname(file), path)))
      .map(({ path }) => ({ file, target: path }));
  });
  expect(named(missed)).toEqual([]);
  expect(EDGES.filter(({ typeOnly }) => typeOnly).length).toBeGreaterThan(0);
});

test("every file is in a layer, and every layer has files", () => {
  expect(FILES.filter((file) => !layerOf(file))).toEqual([]);
  expect(new Set(FILES.map(layerOf))).toEqual(new Set(LAYERS.flat()));
});

test("a layer imports only from those below it, types included", () => {
  const upward = EDGES.filter(
    ({ file, target }) => IMPORTS.has(target) && layerOf(file) !== layerOf(target) && depthOf(target) <= depthOf(file),
  );
  expect(named(upward)).toEqual([]);
});

test("no files import each other in a cycle, types included", () => {
  const cycles: string[] = [];
  const visited = new Set<string>();
  function visit(file: string, path: string[]): void {
    if (path.includes(file)) cycles.push([...path.slice(path.indexOf(file)), file].join(" > "));
    if (visited.has(file)) return;
    visited.add(file);
    for (const { target } of IMPORTS.get(file) ?? []) visit(target, [...path, file]);
  }
  for (const file of FILES) visit(file, []);
  expect(cycles).toEqual([]);
});

test("a pure folder reaches no I/O through any import, and so not even the type of a store", () => {
  const reached = new Set(FILES.filter((file) => PURE.test(file)));
  for (const file of reached) {
    for (const { target } of IMPORTS.get(file)) if (IMPORTS.has(target)) reached.add(target);
  }
  const impure = EDGES.filter(({ file, target }) => reached.has(file) && IMPURE.test(target));
  expect(named(impure)).toEqual([`${PACKS_READER} imports node:fs`]);
});

test("nothing is exported for tests alone", () => {
  const wordsIn = (file: string): Set<string> => new Set(sourceOf(file).match(/\w+/g));
  const product = [...FILES, ...["bench", "scripts"].flatMap(sourcesIn)].map((file) => ({
    file,
    words: wordsIn(file),
  }));
  const taken = sourcesIn("test").flatMap((file) =>
    [...sourceOf(file).matchAll(/^import (?:type )?\{([^}]*)\} from "(\.[^"]+)"/gm)].flatMap(([, names, path]) =>
      [...names.matchAll(/(?:^|,)\s*(?:type )?(\w+)/g)].map(([, name]) => ({ name, home: join(dirname(file), path) })),
    ),
  );
  const alone = taken
    .filter(({ home }) => IMPORTS.has(home) && home !== "src/index.ts")
    .filter(({ name, home }) => !product.some(({ file, words }) => file !== home && words.has(name)))
    .map(({ name, home }) => `${home} ${name}`);
  expect(taken.length).toBeGreaterThan(0);
  expect([...new Set(alone)].sort()).toEqual([]);
});

const BUNDLED = ["src/hosts/opencode/plugins.ts", "src/hosts/opencode/terminals.ts", "src/hosts/pi/plugin.ts"];

test.each([manifest.exports["."], manifest.exports["./server"], ...manifest.pi.extensions, ...BUNDLED])(
  "%s, which a host loads, needs neither Bun nor anything of the command line or the viewer",
  (entry) => {
    const loaded = loadedBy([entry]);
    expect(loaded).toContain("src/store/log.ts");
    const needless = EDGES.filter(
      ({ file, target, typeOnly }) => loaded.has(file) && !typeOnly && NOT_IN_A_HOST.test(target),
    );
    expect(named(needless)).toEqual([]);
    expect([...loadedBy([entry], { atStart: true })].filter((file) => DESCRIPTORS.test(file))).toEqual([]);
    expect([...loaded].filter((file) => BUN_ONLY.test(sourceOf(file)))).toEqual([]);
  },
);

test("no plain call loads review", () => {
  const loaded = loadedBy(["src/hosts/opencode/plugins.ts", "src/hosts/pi/plugin.ts"], { atStart: true });
  expect([...loaded].filter((file) => /\/(?:terminal|review\/)/.test(file))).toEqual([]);
});
