import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { ToolResult } from "../src/read/call.ts";
import { Synthetic } from "./synthetic.ts";

const CALLS_A_SESSION = 60;
const CWD = "/gone/shop";

/** A call as Claude Code writes it: its tool and input, what the model was shown, and the tool's own account, which repeats that. */
function callOf({ action, output }: ToolResult, file: string, passage: string) {
  switch (action.kind) {
    case "shell": {
      const shown = action.exit ? `Exit code ${action.exit}\n${output}` : output;
      const account = action.exit ? `Error: ${shown}` : { stdout: output, stderr: "", interrupted: false };
      return { name: "Bash", input: { command: action.command }, shown, account, isError: Boolean(action.exit) };
    }
    case "edit": {
      const input = {
        file_path: `${CWD}/${action.files[0]}`,
        old_string: passage,
        new_string: `${passage}\n${action.patch}`,
      };
      return { name: "Edit", input, shown: "The file has been updated.", account: { ...input, originalFile: file } };
    }
    case "read":
      return {
        name: "Read",
        input: { file_path: `${CWD}/${action.path}` },
        shown: file,
        account: { file: { content: file } },
      };
    default:
      return { name: "Grep", input: { pattern: "total" }, shown: passage, account: { content: passage } };
  }
}

/** Writes Claude Code transcripts of real size, about 15 KB a call: with the files that were read, and the model's thinking and words. */
export function writeTranscripts(folder: string, sessions: number): void {
  const synthetic = new Synthetic(11);
  const code = Array.from({ length: 5000 }, () => `  const ${synthetic.word()} = find("${synthetic.words(4)}");`);
  const lines = (count: number): string => {
    const start = synthetic.below(code.length - count);
    return code.slice(start, start + count).join("\n");
  };
  let at = Date.UTC(2026, 0);
  for (let session = 0; session < sessions; session++) {
    const sessionId = `session-${session}`;
    const log: string[] = [];
    const add = (role: string, message: object, toolUseResult?: unknown): void => {
      at += 2000;
      const ids = { parentUuid: `${sessionId}-${log.length - 1}`, uuid: `${sessionId}-${log.length}`, sessionId };
      const place = { isSidechain: false, userType: "external", cwd: CWD, version: "2.1.0", gitBranch: "main" };
      const timestamp = new Date(at).toISOString();
      log.push(
        JSON.stringify({ ...ids, ...place, type: role, timestamp, message: { role, ...message }, toolUseResult }),
      );
    };
    for (let index = 0; index < CALLS_A_SESSION; index++) {
      if (index % 15 === 0) add("user", { content: synthetic.words(30) });
      const result = synthetic.result(at, CWD);
      const { name, input, shown, account, isError } = callOf(result, lines(20 + synthetic.below(300)), lines(8));
      const usage = {
        input_tokens: 3,
        cache_creation_input_tokens: 900,
        cache_read_input_tokens: 60_000,
        output_tokens: 200,
      };
      const say = (block: object): void =>
        add("assistant", { id: `msg_${result.call}`, model: "model", content: [block], usage });
      say({ type: "thinking", thinking: `${synthetic.words(100)} →`, signature: btoa(synthetic.words(150)) });
      say({ type: "text", text: synthetic.words(30) });
      say({ type: "tool_use", id: result.call, name, input });
      add(
        "user",
        { content: [{ type: "tool_result", tool_use_id: result.call, content: shown, is_error: isError }] },
        account,
      );
    }
    writeFileSync(join(folder, `${sessionId}.jsonl`), `${log.join("\n")}\n`);
  }
}
