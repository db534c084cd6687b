import { createRequire } from "node:module";

const { existsSync, readFileSync, renameSync, writeFileSync } = process.getBuiltinModule("node:fs");
const load = createRequire(import.meta.url);

/**
 * Loads a bundle on Node with the code that V8 compiled in an earlier session, as Bun does with its bytecode. Node's own
 * compile cache would serve, but it can only be switched on for the whole of the host's process.
 */
export function withCompiledCode<Exports>(bundle: string): Exports {
  if (process.versions.bun || load.cache[bundle]) return load(bundle);
  const saved = `${bundle}.${process.arch}-${process.versions.v8}`;
  const cachedData = existsSync(saved) ? readFileSync(saved) : undefined;
  const { Script } = process.getBuiltinModule("node:vm");
  const source = `(function (module, exports, require) {${readFileSync(bundle, "utf8")}\n})`;
  const script = new Script(source, { filename: bundle, cachedData });
  const module = { exports: {} as Exports, loaded: true };
  script.runInThisContext()(module, module.exports, load);
  load.cache[bundle] = module as NodeJS.Module;
  // By the end, it also holds the functions that a session calls.
  if (!cachedData || script.cachedDataRejected)
    process.once("exit", () => save(saved, () => script.createCachedData()));
  return module.exports;
}

function save(path: string, code: () => Buffer): void {
  try {
    // V8 trusts what it is given, so it is on the disk before it gets its name.
    writeFileSync(`${path}.${process.pid}`, code(), { flush: true });
    renameSync(`${path}.${process.pid}`, path);
  } catch {
    // A cache that cannot be written costs time and nothing else.
  }
}
