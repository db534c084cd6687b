import { spawn } from "node:child_process";

export type Env = Record<string, string | undefined>;

export interface Exit {
  /** `null` when a signal ended the process. */
  exitCode: number | null;
  stdout: string;
  stderr: string;
}

export interface Child {
  exited: Promise<Exit>;
  /** Resolves with the first match in the output, and rejects if the process ends without one. */
  printed(pattern: RegExp): Promise<RegExpMatchArray>;
  stop(): Promise<Exit>;
}

/** Starts a process with its stdin closed (a headless host waits on an open one), in a group of its own. */
export function start([program, ...args]: [string, ...string[]], cwd: string, env: Env): Child {
  // opencode trusts PWD over its real working directory.
  const child = spawn(program, args, {
    cwd,
    env: { ...env, PWD: cwd },
    stdio: ["ignore", "pipe", "pipe"],
    detached: true,
  });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (text: string) => {
      output[name] += text;
    });
  }
  let running = true;
  const exited = new Promise<Exit>((resolve, reject) => {
    child.on("error", reject).on("close", (exitCode) => {
      running = false;
      resolve({ exitCode, ...output });
    });
  });

  return {
    exited,
    printed: (pattern) =>
      new Promise((resolve, reject) => {
        const look = () => {
          const match = (output.stdout + output.stderr).match(pattern);
          if (match) resolve(match);
        };
        look();
        child.stdout.on("data", look);
        child.stderr.on("data", look);
        exited.then(
          ({ stderr }) => reject(new Error(`${program} ended without printing ${pattern}:\n${stderr}`)),
          reject,
        );
      }),
    stop() {
      try {
        if (running && child.pid) process.kill(-child.pid, "SIGKILL");
      } catch {
        // The group ended between the check and the signal.
      }
      return exited;
    },
  };
}
