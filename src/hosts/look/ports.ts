import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ifPresent } from "../../store/files.ts";
import { portsInNetstat } from "./netstat.ts";

/** Any address, 127.x.x.x (also within IPv6) or ::1, as Linux writes them, and a state of 0A, which is listening. */
const IN_PROC = /^ *\d+: (?:0+|(?:0{16}FFFF0000)?(?:\w{6}7F|0{8})|0{24}01000000):(\w{4}) \S+ 0A /gm;

/** The ports that can be reached on loopback, from the system's tables: a connection could disturb a server. */
export function openPorts(): number[] | undefined {
  if (process.platform === "linux") {
    const tables =
      readFileSync("/proc/net/tcp", "utf8") + (ifPresent(() => readFileSync("/proc/net/tcp6", "utf8")) ?? "");
    return [...tables.matchAll(IN_PROC)].map(([, port = ""]) => Number.parseInt(port, 16));
  }
  const windows = join(process.env.SystemRoot ?? "C:\\Windows", "System32", "netstat.exe");
  const netstat = { win32: windows, darwin: "/usr/sbin/netstat" }[process.platform as string] ?? "/usr/bin/netstat";
  const { status, stdout } = process
    .getBuiltinModule("node:child_process")
    .spawnSync(netstat, process.platform === "win32" ? ["-an"] : ["-an", "-p", "tcp"], {
      encoding: "utf8",
      timeout: 300,
      windowsHide: true,
    });
  return status === 0 && /tcp/i.test(stdout) ? portsInNetstat(stdout) : undefined;
}
