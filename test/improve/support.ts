import { readdirSync, readFileSync } from "node:fs";
import { openHost } from "../support/hosts/host.ts";
import { CLI, filesIn, git, repository, sandbox } from "../support/sandbox.ts";

export const SLOW = 600_000;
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

const roleOf = ({ text }) => text.match(/You are (?:an? )?(editor of|editor who|judge|reflecting)/)?.[1] ?? "solver";
const json = (value) => ({ say: `Here it is:\n\`\`\`json\n${JSON.stringify(value)}\n\`\`\`` });

/** The solver does the right thing only if the new rule is in its request. */
const MODEL = {
  solver({ system, results }) {
    const steps = system.includes(RULE) ? ["./generate.sh", "./check.sh"] : ["./check.sh", "./check.sh"];
    const done = results.size;
    return steps[done] ? { shell: steps[done] } : { say: "Finished." };
  },
  "editor of": () => json({ edits: EDITS, notes: "It never ran the generator." }),
  "editor who": () => json({ edits: EDITS, notes: "Both agree." }),
  judge: () => json({ winner: "B", reason: "Fewer calls." }),
  reflecting: () =>
    json({ cue: "A generated file is missing", lesson: "Run the generator.", evidence: "The verifier passed." }),
};

/** A project, a real host with a scripted model, and the real command. `roles` replaces some of the model's parts. */
export async function laboratory(
  name,
  { roles = {}, settings = {}, project = repository(FILES), plugin = "none" } = {},
) {
  const box = sandbox({ project });
  const host = await openHost(name, { plugin, env: { HARDWON_HOME: box.home } });
  const model = { ...MODEL, ...roles };
  const { requests } = host.script(project, (request) => {
    const reply = model[roleOf(request)](request);
    return "edits" in reply ? json(reply) : reply;
  });
  await Bun.write(
    `${host.home}/.config/hardwon/config.json`,
    JSON.stringify({ improve: { verifier: "./check.sh", ...settings } }),
  );

  function begin(...args) {
    const child = Bun.spawn([process.execPath, CLI, "improve", ...args], {
      cwd: project,
      env: host.env,
      stdout: "pipe",
      stderr: "pipe",
    });
    const ended = Promise.all([child.exited, child.stdout.text(), child.stderr.text()]);
    return { child, ended: ended.then(([status, stdout, stderr]) => ({ status, stdout, stderr })) };
  }
  const improve = (...args) => begin(...args).ended;
  const state = async (...args) => JSON.parse((await improve(...args, "--json")).stdout);
  const asked = (role) => requests.filter((request) => roleOf(request) === role);
  return { ...box, host, model, begin, improve, state, asked, [Symbol.asyncDispose]: host.close };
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
