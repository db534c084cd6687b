import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { tempFolder } from "./sandbox.ts";

const PATIENCE_MS = 40_000;

const has = (screen, text) => (typeof text === "string" ? screen.includes(text) : text.test(screen));

/** Runs a command in a real terminal: a tmux server of its own, which has only the given environment. */
export function terminal(command: string[], cwd: string, env, { columns = 100, rows = 40 } = {}) {
  const socket = join(tempFolder(), "tmux");
  const options = { cwd, env: { ...env, PWD: cwd, LANG: "C.UTF-8" }, encoding: "utf8" } as const;
  const tmux = (...args) => execFileSync("tmux", ["-u", "-f", "/dev/null", "-S", socket, ...args], options);
  // `cat` keeps the last screen there to be read.
  const shell = ["sh", "-c", '"$@"; echo "Exit $?"; exec cat', "sh"];
  tmux("new-session", "-d", "-x", String(columns), "-y", String(rows), ...shell, ...command);
  const screen = () => tmux("capture-pane", "-p");
  const keys = (...names) => void tmux("send-keys", ...names);

  /** Waits for a text, and gives the screen that has it. */
  async function shows(text: string | RegExp) {
    for (const end = Date.now() + PATIENCE_MS; ; await Bun.sleep(100)) {
      const now = screen();
      if (has(now, text)) return now;
      if (Date.now() > end) throw new Error(`The terminal never showed ${text}:\n${now}`);
    }
  }

  const read = () => Bun.sleep(1250);

  return {
    screen,
    keys,
    shows,
    read,
    /** Presses a key as a person does who has read the screen. A starved program takes it for type-ahead, and asks again. */
    async answer(key, then: string | RegExp) {
      for (let tries = 0; tries < 5; tries++) {
        await read();
        keys(key);
        await read();
        if (has(screen(), then) || !screen().includes("Nothing was decided")) break;
      }
      return shows(then);
    },
    /** Holds a key: one press, the keyboard's delay, and then repeats. */
    async hold(key) {
      keys(key);
      await Bun.sleep(500);
      keys(...Array.from({ length: 20 }, () => [key, ";", "run-shell", "-d", "0.04", ";", "send-keys"]).flat(), key);
    },
    paste: (text) => void tmux("set-buffer", text, ";", "paste-buffer", "-p"),
    [Symbol.dispose]: () => void tmux("kill-server"),
  };
}
