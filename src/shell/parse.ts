import type * as Bash from "unbash";
import { parse } from "unbash";
import type { Command, CommandLine } from "./command.ts";
import { noteEcho } from "./echo.ts";
import { type Flow, join } from "./flow.ts";
import { programName } from "./paths.ts";
import { has } from "./programs.ts";
import { addCommand, applyBuiltin, followLog, type Shell, subshell } from "./state.ts";
import { unwrap } from "./unwrap.ts";
import { ALL, destinations, isFilter, SOME, viewThrough } from "./view.ts";

const MAX_LENGTH = 128 * 1024;

const succeeds = (): Flow => ({ always: "ok" });
const hidden = (flow: Flow): Flow => join("hides", flow, {});
const optional = (flow: Flow): Flow => join("and", {}, flow);

/** Lists the simple commands of a command line, with the control flow between them. Both paths are normal paths. */
export function parseCommandLine(source: string, cwd: string, root: string): CommandLine {
  const unparsed: CommandLine = { source, cwd, root, commands: [], flow: {}, parsed: false };
  if (source.length > MAX_LENGTH) return unparsed;
  const commands: Command[] = [];
  const shell: Shell = {
    source,
    root,
    cwd,
    visited: [],
    errexit: false,
    pipefail: false,
    statuses: new Map(),
    commands,
    nodes: new Map(),
    functions: new Set(),
  };
  try {
    const script = parse(source);
    const flow = list(script.commands, shell);
    return script.errors?.length
      ? { ...unparsed, commands, flow: hidden(optional(flow)) }
      : {
          ...unparsed,
          commands,
          flow,
          parsed: true,
          syntax: { script, nodes: shell.nodes, functions: shell.functions },
        };
  } catch {
    // Nested deeper than the stack, or more commands than are worth following.
    return unparsed;
  }
}

function list(statements: readonly Bash.Statement[], shell: Shell): Flow {
  const parts = statements.map(({ command, background }) => {
    const first = shell.commands.length;
    const flow = walk(command, background ? subshell(shell) : shell);
    const added = shell.commands.slice(first);
    if (background) {
      for (const each of added) each.view = SOME;
      return { flow: join("next", flow, succeeds()), operator: "next" as const };
    }
    shell.statuses.set("?", flow);
    // `set -e` does not always stop at a failing `&&` or `||` list.
    if (shell.errexit) return { flow, operator: command.type === "AndOr" ? ("maybe" as const) : ("and" as const) };
    return { flow, operator: added.some((each) => each.program === "exit") ? ("maybe" as const) : ("next" as const) };
  });
  const last = parts.pop()?.flow ?? succeeds();
  return parts.reduceRight((rest, { flow, operator }) => join(operator, flow, rest), last);
}

function walk(node: Bash.PipelineNode | Bash.AndOr | Bash.CompoundList, shell: Shell): Flow {
  switch (node.type) {
    case "Command":
      return simple(node, shell);
    case "Pipeline":
      return pipeline(node, shell);
    case "AndOr":
      return andOr(node, shell);
    case "CompoundList":
      return list(node.commands, shell);
    case "BraceGroup":
      return walk(node.body, shell);
    case "Subshell":
      return walk(node.body, subshell(shell));
    case "Redirected":
      return redirected(node.redirects, shell, () => walk(node.command, shell));
    case "If":
      return hidden(branches([node, ...node.elif], node.else, shell));
    case "While":
      return hidden(join("next", walk(node.clause, shell), optional(walk(node.body, shell))));
    case "For":
    case "ArithmeticFor":
    case "Select":
      return hidden(optional(walk(node.body, shell)));
    case "Case":
      return hidden(node.items.reduce((all, item) => join("next", all, optional(walk(item.body, shell))), succeeds()));
    case "TestCommand":
    case "ArithmeticCommand":
      return addCommand(shell, shell.source.slice(node.pos, node.end), { env: [], wrapper: [], argv: ["[["] });
    case "Function":
      shell.functions.add(node.name.value);
      return succeeds();
    case "Coproc":
      return succeeds();
  }
}

function branches(
  [branch, ...rest]: Array<Bash.If | Bash.Elif>,
  last: Bash.CompoundList | undefined,
  shell: Shell,
): Flow {
  if (!branch) return last ? walk(last, shell) : succeeds();
  const clause = walk(branch.clause, shell);
  const taken = join("maybe", walk(branch.then, shell), succeeds());
  return join("or", join("and", clause, taken), branches(rest, last, shell));
}

function andOr(node: Bash.AndOr, shell: Shell): Flow {
  const first = shell.commands.length;
  let flow: Flow | undefined;
  for (const [index, part] of node.commands.entries()) {
    const before = shell.commands.slice(first);
    const right = walk(part, shell);
    const operator = node.operators[index - 1] === "||" ? "or" : "and";
    if (operator === "or" && !/^(?:true|:|exit)$/.test(shell.commands.at(-1)?.program ?? "")) {
      for (const command of before) command.handled = true;
    }
    flow = flow ? join(operator, flow, right) : right;
    shell.statuses.set("?", flow);
  }
  return flow ?? succeeds();
}

function pipeline(node: Bash.Pipeline, shell: Shell): Flow {
  const first = shell.commands.length;
  let flow: Flow | undefined;
  for (const part of node.commands) {
    const upstream = shell.commands.slice(first);
    const right = walk(part, node.commands.length > 1 ? subshell(shell) : shell);
    const consumer = shell.commands.at(-1);
    if (flow && consumer) {
      consumer.filter = part.type === "Command" && isFilter(consumer.program);
      consumer.fedBy = shell.source.slice(node.pos, part.pos).replace(/\s*\|&?\s*$/, "");
      for (const command of upstream) {
        if (consumer.program === "tee" && command.view === ALL) command.log = consumer.argv.at(-1);
        command.view = viewThrough(command.view, consumer.program, consumer.argv.slice(1));
      }
    }
    if (!flow) shell.statuses.set("PIPESTATUS", right);
    flow = flow ? join(shell.pipefail ? "pipefail" : "next", flow, right) : right;
  }
  const negated = node.prefixes.filter((prefix) => prefix.type === "Negation").length % 2 === 1;
  return negated ? join("not", flow ?? {}, succeeds()) : (flow ?? succeeds());
}

function redirected(redirects: readonly Bash.Redirection[], shell: Shell, run: () => Flow): Flow {
  const first = shell.commands.length;
  const flow = run();
  const { out, err } = destinations(redirects);
  if (out === undefined && err === undefined) return flow;
  for (const command of shell.commands.slice(first)) {
    command.view = SOME;
    command.muted ||= err === "/dev/null";
    if (out !== undefined && !out.startsWith("/dev/")) {
      command.log = out;
      command.writes = true;
      // Writing the file can fail, even for an `echo`.
      command.always = undefined;
    }
  }
  return flow;
}

function simple(node: Bash.Command, shell: Shell): Flow {
  const assignments = node.prefix.filter((part) => part.type === "Assignment");
  const typed = node.name ? [node.name, ...node.args] : [];
  const captured = typed.length === 0 ? capturedScript(assignments, shell) : undefined;
  if (captured) return captured;

  const call = unwrap(assignments.map(unquoted), typed.map(unquoted));
  const script = has(programName(call.argv[0]), "shell")
    ? call.argv.findIndex((arg) => /^-[a-z]{0,4}c$/.test(arg))
    : -1;
  return redirected(node.redirects, shell, () => {
    if (script > 0) return inlineScript(call, script, shell);
    const command = addCommand(shell, [...assignments, ...typed].map((word) => word.text).join(" "), call);
    const quoted = [...assignments, ...typed].filter((word) => word.text !== unquoted(word));
    if (quoted.length > 0) command.quoted = quoted.map((word) => [unquoted(word), word.text]);
    shell.nodes.set(node, command);
    noteEcho(command, shell.statuses);
    applyBuiltin(command, shell);
    followLog(command, shell.commands);
    return command;
  });
}

function unquoted(word: Bash.CommandArgument): string {
  if (word.type === "Assignment") return word.value.type === "Word" ? `${word.name}=${word.value.value}` : word.text;
  // Bash would eat the backslashes of an unquoted Windows path, but the shell that ran it was not Bash.
  return /^(?:[A-Za-z]:|\.{1,2}|[\w.-]+)(?:\\[\w.-]+)+$/.test(word.text) ? word.text : word.value;
}

/** `out=$(npm test)` runs a command and takes its status. */
function capturedScript(assignments: Bash.Assignment[], shell: Shell): Flow | undefined {
  const value = assignments.at(-1)?.value;
  const part = value?.type === "Word" ? value.parts?.[0] : undefined;
  const inner = part?.type === "DoubleQuoted" ? part.parts[0] : part;
  if (inner?.type !== "CommandExpansion" || !inner.script) return undefined;
  const first = shell.commands.length;
  const flow = list(inner.script.commands, { ...subshell(shell), source: inner.script.source ?? shell.source });
  for (const command of shell.commands.slice(first)) command.view = SOME;
  return flow;
}

/** `bash -c SCRIPT`: the script's commands are the steps, and they inherit what stood in front of the shell. */
function inlineScript(call: Pick<Command, "env" | "wrapper" | "argv">, flag: number, shell: Shell): Flow {
  const source = call.argv[flag + 1] ?? "";
  const options = call.argv.slice(1, flag + 1);
  const errexit = options.some((option) => /^-[a-z]{0,4}e/.test(option));
  const first = shell.commands.length;
  const inner = { ...subshell(shell), source, errexit, pipefail: options.includes("pipefail") };
  const flow = list(parse(source).commands, inner);
  for (const command of shell.commands.slice(first)) {
    command.env.unshift(...call.env);
    command.layers = undefined;
    command.wrapper.unshift(...call.wrapper, ...call.argv.slice(0, flag + 1));
  }
  return flow;
}
