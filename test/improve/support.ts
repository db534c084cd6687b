import { expect } from "bun:test";
import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { quickCli } from "../support/quick-cli.ts";
import { runResident } from "../support/resident.ts";
import { filesIn, git, repository, sandbox, tempFolder, writeFiles } from "../support/sandbox.ts";

export const TASK = "Make the check pass";
export const RULE = "Generated files come from ./generate.sh, so run it after each edit.";
export const SKILL = ".agents/skills/generating";
export const EDITS = [
  { path: "AGENTS.md", append: RULE },
  {
    path: `${SKILL}/SKILL.md`,
    content: "---\nname: generating\ndescription: How files are generated.\n---\nRun scripts/all.sh.\n",
  },
  { path: `${SKILL}/scripts/all.sh`, content: "#!/bin/sh\n./generate.sh\n" },
];
export const FILES = {
  "AGENTS.md": "# Rules\r\nBe brief.",
  "generate.sh": "#!/bin/sh\necho done > out.txt\n",
  "check.sh": '#!/bin/sh\n[ -f out.txt ] || { echo "Error: out.txt is missing"; exit 1; }\n',
};

export const roleOf = ({ text }) =>
  text.match(/You are (?:an? )?(editor of|editor who|judge|reflecting)/)?.[1] ?? "solver";
const json = (value) => ({ say: `Here it is:\n\`\`\`json\n${JSON.stringify(value)}\n\`\`\`` });

/** The solver does the right thing only if the new rule is in its request. */
export const MODEL = {
  solver({ system, calls }) {
    const steps = system.includes(RULE) ? ["./generate.sh", "./check.sh"] : ["./check.sh", "./check.sh"];
    return steps[calls] ? { shell: steps[calls] } : { say: "Finished." };
  },
  "editor of": () => json({ edits: EDITS, notes: "It never ran the generator." }),
  "editor who": () => json({ edits: EDITS, notes: "Both agree." }),
  judge: () => json({ winner: "B", reason: "Fewer calls." }),
  reflecting: () =>
    json({ cue: "A generated file is missing", lesson: "Run the generator.", evidence: "The verifier passed." }),
};

/** These ask the script nothing, so this process may block while they run. */
const WITHOUT_MODEL = ["status", "library", "revert"];

/** The real `hardwon improve`, which runs beside this process so that the script can answer meanwhile. */
export function commandsIn(project, env) {
  function begin(...args) {
    const child = Bun.spawn([process.execPath, quickCli(), "improve", ...args], {
      cwd: project,
      env,
      stdout: "pipe",
      stderr: "pipe",
    });
    const ended = Promise.all([child.exited, child.stdout.text(), child.stderr.text()]);
    return { child, ended: ended.then(([status, stdout, stderr]) => ({ status, stdout, stderr })) };
  }
  const improve = async (...args) =>
    WITHOUT_MODEL.includes(args[0]) ? runResident(["improve", ...args], project, env) : begin(...args).ended;
  const state = async (...args) => JSON.parse((await improve(...args, "--json")).stdout);
  return { begin, improve, state };
}

/** A whole PATH, on which the stand-in is the only host whatever the user has installed. */
function programs() {
  const pi = `#!/bin/sh\nexec '${process.execPath}' '${join(import.meta.dir, "stand-in.ts")}'\n`;
  const folder = writeFiles(tempFolder(), { pi });
  for (const path of ["sh", "git", "chmod", "ps", "setsid", "sleep"].flatMap((name) => Bun.which(name) ?? []))
    symlinkSync(path, join(folder, basename(path)));
  return folder;
}

/**
 * A project, a stand-in host that plays `MODEL`, and the real command.
 * `roles` replaces some of the model's parts.
 */
export function laboratory({ roles = {}, settings = {}, project = repository(FILES) } = {}) {
  const box = sandbox({ project });
  box.configure({ improve: { verifier: "./check.sh", ...settings } });
  const model = { ...MODEL, ...roles };
  const requests = [];
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch(http) {
      const request = await http.json();
      requests.push(request);
      const reply = model[roleOf(request)](request);
      return Response.json("edits" in reply ? json(reply) : reply);
    },
  });
  const env = { ...box.env, PATH: programs(), SCRIPT_URL: server.url.href };
  const asked = (role) => requests.filter((request) => roleOf(request) === role);
  return { ...box, ...commandsIn(project, env), env, model, asked, [Symbol.asyncDispose]: () => server.stop(true) };
}

/** What any host must make of `MODEL` at k = 1. The project's files are still `original`. */
export function expectPending(run, original) {
  expect(run).toMatchObject({
    outcome: "pending",
    check: { R: 4, P: 3, ok: true },
    counts: { judge: 0, retries: 0 },
  });
  expect(run.baselines).toMatchObject([
    {
      calls: 2,
      errors: [{ message: "Error: out.txt is missing", count: 2 }],
      firstDivergence: { call: 1, input: "./check.sh" },
      repeats: [{ input: "./check.sh", count: 2 }],
      diff: { files: 0 },
      verifier: { verdict: "FAIL", exit: 1 },
    },
  ]);
  expect(run.candidates.at(-1).digest).toMatchObject({
    firstDivergence: null,
    diff: { files: 1, added: 1 },
    verifier: { verdict: "PASS" },
  });
  expect([
    treeOf(run.root),
    git(run.root, "status", "--porcelain"),
    worktreesOf(run.root),
    existsSync(run.scratch),
  ]).toEqual([original, "", 1, false]);
}

/** The project's own files, without git's and hardwon's. */
export const treeOf = (project) =>
  Object.fromEntries(Object.entries(filesIn(project)).filter(([path]) => !/^\.(git|hardwon)\//.test(path)));

export const worktreesOf = (project) => git(project, "worktree", "list").split("\n").length;

/** How many processes descend from a run. */
export function processesOf({ id }) {
  const carriesMark = (pid) => {
    try {
      return readFileSync(`/proc/${pid}/environ`, "latin1").includes(`=${id}/`);
    } catch {
      return false;
    }
  };
  return readdirSync("/proc").filter((name) => /^\d+$/.test(name) && carriesMark(name)).length;
}
