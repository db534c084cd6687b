/* Reports failures to the session `shared` as a host does, and prints each call once it is handled: `reporter.ts NAME CALLS`. */
import { writeSync } from "node:fs";
import { Bridge } from "../../src/hosts/bridge.ts";
import { fails, resultOf } from "../lessons/calls.ts";

const [name, calls] = process.argv.slice(2);
const bridge = new Bridge({ host: "pi", directory: process.cwd(), notify: (message) => writeSync(2, message) });
writeSync(1, "ready\n");
// All start together, when the test closes their input.
await Bun.stdin.text();
for (let n = 0; n < Number(calls); n++) {
  const made = resultOf(fails(`./${name}.sh`, `Error: ${name.toUpperCase()}_URL is not set`), n, process.cwd());
  bridge.handle({ id: "shared" }, { type: "result", result: { ...made, call: `${name}-${n}` } });
  writeSync(1, `${name}-${n}\n`);
}
bridge.close();
