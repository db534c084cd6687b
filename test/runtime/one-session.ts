/* Plays a short session through the opencode 1 plugin, in a process of its own so that a test can limit its rights. */
import { opencode1 } from "../../src/hosts/opencode-1/plugin.ts";
import { readStatus } from "../../src/hosts/status/read.ts";

const NOBODY = 65534;
const CALLS = [
  ["./deploy.sh", 1, "Error: STAGE is not set"],
  ["./upload.sh", 1, "Error: REGION is not set"],
  ["REGION=eu ./upload.sh", 0, "done"],
];

if (process.argv.includes("--unprivileged") && process.getuid() === 0) process.setuid(NOBODY);

const warnings = [];
const client = {
  tui: { showToast: ({ body }) => body.variant === "warning" && warnings.push(body.message) },
  app: { log() {} },
  session: { get: async () => ({}) },
};
const hooks = opencode1({ client, directory: process.cwd() });
const sessionID = crypto.randomUUID();
const outputs = [];
await hooks["chat.message"]({ sessionID });
for (const [command, exit, output] of process.argv.includes("--no-calls") ? [] : CALLS) {
  const call = { tool: "bash", sessionID, callID: command, args: { command } };
  const reply = { output, metadata: { exit } };
  await hooks["tool.execute.before"](call);
  await hooks["tool.execute.after"](call, reply);
  outputs.push(reply.output);
  // A call that starts in the millisecond in which another ended could be its sibling.
  await Bun.sleep(2);
}
await hooks.event({ event: { type: "session.idle", properties: { sessionID } } });
await hooks.dispose();
const { problems } = readStatus(process.env, process.cwd());
console.log(JSON.stringify({ outputs, warnings, problems }));
