import { readFileSync } from "node:fs";

let known: string | undefined;

function read(): string {
  if (process.platform === "linux") return readFileSync(`/proc/${process.ppid}/cmdline`, "utf8").replaceAll("\0", "\n");
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  return (
    spawnSync("/bin/ps", ["-ww", "-o", "args=", "-p", String(process.ppid)], { encoding: "utf8", timeout: 1000 })
      .stdout ?? ""
  );
}

/** The arguments of the process that started this one, a line each. `ps` gives them on one line, and Windows not at all. */
export const parentArguments = (): string => (known ??= read());
