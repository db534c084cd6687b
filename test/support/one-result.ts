// Hands the plugin one failing result whose output has the given number of MiB, and prints the hint.
import { Bridge } from "../../src/hosts/bridge.ts";

const [mib, command, error] = process.argv.slice(2);
const noise = Buffer.alloc(Number(mib) * 2 ** 20, "a line of the log\n");
noise.write(`\n${error}\n`, noise.length - error.length - 2);
const bridge = new Bridge({ host: "pi", directory: process.cwd(), notify: console.error });
const action = { kind: "shell", command, exit: 1 };
const times = { started: Date.now(), ended: Date.now() };
const result = { call: "c", tool: "bash", action, status: "done", output: noise.toString("latin1"), ...times };
console.log(bridge.handle({ id: "s" }, { type: "result", result: { ...result, cwd: process.cwd() } }).text);
bridge.close();
