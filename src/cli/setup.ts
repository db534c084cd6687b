import { Argument, type Command } from "commander";
import { createPatch } from "diff";
import { prepareBundles } from "../hosts/bundle/prepare.ts";
import type { ConfigChange, InstallScope } from "../hosts/host.ts";
import { anyHostWith, hostsWith } from "../hosts/list.ts";
import { isPresent } from "../hosts/setup/programs.ts";
import { repair } from "../hosts/setup/repair.ts";
import { readStatus } from "../hosts/status/read.ts";
import { statusText } from "../hosts/status/sentences.ts";
import { commandLine, count } from "../prompt/words.ts";
import { Refusal } from "../store/refusal.ts";
import { type Context, subcommand } from "./context.ts";
import { offerPacks } from "./packs-offer.ts";
import { indent, next } from "./print.ts";

interface SetupOptions {
  global?: boolean;
  dryRun?: boolean;
}

type HostChange = ConfigChange & { host: string };

const INSTALLABLE = hostsWith("installer");
const NAMES = INSTALLABLE.map(({ name }) => name);

const withSetupOptions = (command: Command): Command =>
  command
    .addArgument(new Argument("[host]", "by default, each host that is found").choices(NAMES))
    .option("--global", "the host's own config, for every project, rather than this project's")
    .option("--dry-run", "show the change, and write nothing");

const scopeOf = (context: Context, global: boolean | undefined): InstallScope => ({
  env: process.env,
  root: global ? undefined : context.project("read").root,
});

/** Only the changed lines are shown, since a config may hold keys. */
const diffOf = ({ path, before = "", after = "" }: ConfigChange): string =>
  createPatch(path, before, after, "", "", { context: 0 })
    .split("\n")
    .filter((line) => /^[+-](?![+-]{2} )/.test(line))
    .join("\n");

/** Applies changes that have all been planned, so that one bad config stops the command before any is written. */
function carryOut(context: Context, changes: HostChange[], dryRun: boolean, verb: string, last: string[]): void {
  if (!dryRun) for (const change of changes) change.apply();
  const rows = changes.map(({ host, path, before, after }) => ({ host, path, changed: after !== before }));
  context.print({ dryRun, changed: rows.some(({ changed }) => changed), changes: rows }, () => [
    ...changes.flatMap((change) => {
      if (change.after === change.before) return `${change.host}: already in ${change.path}`;
      const line = `${change.host}: ${verb} ${change.path}`;
      return dryRun ? [line, indent(diffOf(change))] : line;
    }),
    ...last,
  ]);
}

export function addSetupCommands(program: Command, context: Context): void {
  function printStatus({ check = false }: { check?: boolean }): void {
    context.follow();
    const status = readStatus(process.env, context.directory, { thorough: true });
    const isOurs = status.next.startsWith("hardwon ") && !status.next.includes("--global");
    const shown = { ...status, next: isOurs ? context.suggest(status.next.slice("hardwon ".length)) : status.next };
    context.print(shown, () => statusText(shown));
    if (check && status.problems.length > 0) process.exitCode = 1;
  }

  subcommand(
    program,
    "status",
    "show the store, the hosts, any problem, and what to type next (the default)",
    "status --check",
  )
    .option("--check", "exit with 1 if there is a problem")
    .action(printStatus);

  subcommand(
    program,
    "repair",
    "after a full disk or a crash, clear the faults whose cause is gone; nothing is deleted",
    "repair",
  ).action(() => {
    using store = context.open();
    const repaired = repair(store);
    context.print(repaired, () => [
      ...repaired.damaged.map(
        ({ file, lines }) =>
          `${file} keeps its ${count(lines, "damaged line")}, which will be skipped without a warning.`,
      ),
      ...repaired.cleared.map((host) => `Cleared the last fault in ${host}.`),
      repaired.damaged.length + repaired.cleared.length > 0
        ? next(context.suggest("status --check"))
        : "Nothing needed repair.",
    ]);
  });

  withSetupOptions(
    subcommand(program, "install", "add the plugin to a host's config", "install opencode --global"),
  ).action(async (named: string | undefined, { global, dryRun = false }: SetupOptions) => {
    const hosts = INSTALLABLE.filter((host) => (named ? host.name === named : isPresent(host, process.env)));
    if (hosts.length === 0) {
      throw new Refusal(
        "not-found",
        `No host (${anyHostWith("installer")}) was found on the PATH. Install one, or name it: ${commandLine("install", NAMES[0] ?? "HOST")}`,
      );
    }
    const scope = scopeOf(context, global);
    const changes = hosts.flatMap(({ name, installer }) =>
      installer.planInstall(scope, context.home).map((change) => ({ ...change, host: name })),
    );
    const advice = hosts.flatMap(({ installer }) => installer.advice?.(scope) ?? []);
    const proof = ["Restart the host. The status then shows when the plugin loaded.", next(context.suggest("status"))];
    carryOut(context, changes, dryRun, dryRun ? "would add to" : "added to", dryRun ? [] : advice);
    if (dryRun) return;
    await Promise.all(hosts.map((host) => prepareBundles(host, process.env)));
    if (context.json) return;
    await offerPacks(context);
    context.print(undefined, () => proof);
  });

  withSetupOptions(
    subcommand(program, "uninstall", "take the plugin out of a host's config; the data is kept", "uninstall --global"),
  ).action((named: string | undefined, { global, dryRun = false }: SetupOptions) => {
    const scope = scopeOf(context, global);
    const changes = INSTALLABLE.filter(({ name }) => !named || name === named).flatMap(({ name, installer }) =>
      installer.planUninstall(scope, context.home).map((change) => ({ ...change, host: name })),
    );
    const nothing = global
      ? "The plugin is in no host's global config."
      : "The plugin is in no config of this project. Try --global.";
    const last = changes.length > 0 ? `Your data stays in ${context.home}.` : nothing;
    carryOut(context, changes, dryRun, dryRun ? "would remove from" : "removed from", [last]);
  });
}
