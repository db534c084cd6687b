/** Bun's own hashes give the same values as Node's, without the modules that take a tenth of a fresh process's time to load. */
const bun: typeof Bun | undefined = globalThis.Bun;

const sha256 = (text: string): string =>
  bun ? bun.SHA256.hash(text, "hex") : process.getBuiltinModule("node:crypto").hash("sha256", text);

/** A short, stable name for a list of strings. */
export const shortHash = (...parts: string[]): string => sha256(parts.join("\0")).slice(0, 16);

export const crc32: (data: string | Uint8Array) => number =
  bun?.hash.crc32 ?? process.getBuiltinModule("node:zlib").crc32;
