import { userInfo } from "node:os";
import { join, resolve } from "node:path";
import type { Command } from "commander";
import { listMemories } from "../memory/recall.ts";
import { commandLine, count } from "../prompt/words.ts";
import type { ScanFinding } from "../redact/scan.ts";
import { draftSkill } from "../skills/draft.ts";
import { exportSkill } from "../skills/export.ts";
import { listSkills } from "../skills/list.ts";
import { PrivateSkills } from "../skills/private-skills.ts";
import { approve, type Signature, type SkillToPublish, sanitize, scan, waive } from "../skills/review.ts";
import { privateWords } from "../skills/scan.ts";
import { type SyncOptions, syncSkills } from "../skills/sync.ts";
import { isoTime } from "../store/clock.ts";
import { git } from "../store/git.ts";
import { type Context, subcommand, UsageError } from "./context.ts";
import { bold, dim, next, table, yellow } from "./print.ts";

export const findingLines = (findings: ScanFinding[]): string[] =>
  table(findings.map(({ id, file, line, kind, text }) => [dim(id), `${file}:${line}`, yellow(kind), text]));

const privateSkills = (context: Context): PrivateSkills => new PrivateSkills(context.home, process.env);

function subjectOf(context: Context, name: string): SkillToPublish {
  const skills = privateSkills(context);
  const listing = skills.listing(name);
  const folders = [context.project("read").root, skills.rootOf(listing), listing.project ?? []].flat();
  return { skills, listing, words: privateWords(context.settings().privateTerms, folders) };
}

function signature(context: Context): Signature {
  const by = git(context.directory, ["config", "user.name"]).stdout.trim() || userInfo().username;
  return { by, ts: isoTime(Date.now()) };
}

function addSourceCommands(skills: Command, context: Context): void {
  const SOURCE = ["--source <root>", "the private folder that holds skills (default: the store's own)"] as const;

  subcommand(skills, "list", "list the skills, each with its stage and any drift", "skills list").action(() => {
    const found = listSkills(privateSkills(context), context.settings().skillPaths);
    context.print(found, () =>
      table(found.map(({ name, origin, stage, drift }) => [bold(name), origin, stage, yellow(drift.join("; "))])),
    );
  });

  subcommand(
    skills,
    "draft <name>",
    "write a new private skill from a scope's active memories",
    "skills draft deploying --scope deploy",
  )
    .requiredOption("--scope <scope>", "the scope whose memories are used (required)")
    .option(...SOURCE)
    .action((name: string, { scope, source }: { scope: string; source?: string }) => {
      using store = context.open();
      const root = resolve(source ?? privateSkills(context).defaultRoot);
      const memories = listMemories(store.memories, { states: ["active"], scope }).toReversed();
      const path = draftSkill(root, name, scope, memories);
      const add = commandLine("skills", "add", name, ...(source ? ["--source", source] : []));
      context.print({ name, path, root, memories: memories.length }, () => [
        `Wrote ${path} from ${count(memories.length, "memory", "memories")}.`,
        next(add),
      ]);
    });

  subcommand(
    skills,
    "add <name>",
    "list a private skill in the manifest; only listed skills are ever read",
    "skills add deploying --source ~/skills",
  )
    .option(...SOURCE)
    .option("--as <target>", "its name in staging and in public")
    .option("--private", "it may be staged, but never approved or exported")
    .option("--no-sync", "leave it out of every sync")
    .action((name: string, options: { source?: string; as?: string; private?: boolean; sync: boolean }) => {
      const skills = privateSkills(context);
      const root = resolve(options.source ?? skills.defaultRoot);
      const listing = skills.add({
        source: name,
        target: options.as ?? name,
        root,
        project: context.project("read").root,
        sync: options.sync,
        publicCandidate: !options.private,
      });
      const manifest = skills.manifest.path;
      context.print({ ...listing, manifest }, () => [
        `Listed ${join(root, name)} in ${manifest}.`,
        next(commandLine("skills", "sync", "--skill", listing.target)),
      ]);
    });

  subcommand(
    skills,
    "sync",
    "copy listed skills to the private staging area",
    "skills sync --all-from-manifest --changed-only",
  )
    .option("--skill <name>", "this skill")
    .option("--all-from-manifest", "every listed skill, in place of --skill")
    .option("--changed-only", "do not touch a copy that is unchanged")
    .option("--check-only", "report, and write nothing")
    .action(
      ({ skill, allFromManifest = false, ...options }: SyncOptions & { skill?: string; allFromManifest?: boolean }) => {
        if ((skill === undefined) !== allFromManifest)
          throw new UsageError("Give exactly one of --skill NAME and --all-from-manifest.");
        const skills = privateSkills(context);
        const report = syncSkills(
          skills,
          skill === undefined ? skills.listings() : [skills.listing(skill)],
          options,
          Date.now(),
        );
        const totals = Object.entries(report.summary).flatMap(([status, total]) =>
          total > 0 ? `${total} ${status}` : [],
        );
        const first = report.results.find(({ status }) => status === "synced");
        context.print(report, () => [
          ...table(report.results.map(({ name, status, detail = "" }) => [bold(name), status, detail])),
          `${totals.join(", ") || "No skills are listed"}. ${report.report ? `Report: ${report.report}` : "Nothing was written."}`,
          ...(first && report.report ? [next(commandLine("skills", "scan", first.name))] : []),
        ]);
        if (!report.ok) process.exitCode = 1;
      },
    );
}

function addReviewCommands(skills: Command, context: Context): void {
  subcommand(
    skills,
    "scan <name>",
    "check what would be published for secrets and private details",
    "skills scan deploying",
  ).action((name: string) => {
    const subject = subjectOf(context, name);
    const { findings, waived, from, sourceChanged } = scan(subject);
    const path = subject.skills.place(from, subject.listing);
    const step = sourceChanged ? "sync --skill" : findings.length > 0 ? "sanitize" : "approve";
    context.print({ name, path, clean: findings.length === 0, findings, waived, sourceChanged }, () => [
      ...findingLines(findings),
      `${count(findings.length, "finding")} in ${path}${waived.length > 0 ? `, and ${waived.length} waived` : ""}.`,
      sourceChanged
        ? "The source has changed since it was staged."
        : "A scan cannot catch everything, so read the files too.",
      next(commandLine("skills", step, name)),
    ]);
    if (findings.length > 0) process.exitCode = 1;
  });

  subcommand(
    skills,
    "sanitize <name>",
    "make a candidate with placeholders, which you can edit",
    "skills sanitize deploying",
  ).action((name: string) => {
    const subject = subjectOf(context, name);
    const diff = subject.skills.change(() => sanitize(subject));
    const path = subject.skills.place("candidates", subject.listing);
    const { findings } = scan(subject);
    const left =
      findings.length > 0
        ? [
            `Left to edit there, or to waive with \`${commandLine("skills", "waive", name, "ID", "--reason", "TEXT")}\`:`,
            ...findingLines(findings),
          ]
        : [];
    context.print({ name, path, diff, findings }, () => [
      diff.replaceAll("\r", ""),
      `The candidate is in ${path}.`,
      ...left,
      next(commandLine("skills", "scan", name)),
    ]);
  });

  subcommand(
    skills,
    "waive <name> <finding>",
    "accept one finding as it is",
    `skills waive deploying 1a2b3c4d --reason "our public status page"`,
  )
    .requiredOption("--reason <text>", "why it may be public (required)")
    .action((name: string, id: string, { reason }: { reason: string }) => {
      context.requirePerson();
      const subject = subjectOf(context, name);
      const finding = subject.skills.change(() => waive(subject, id, reason, signature(context)));
      context.print({ name, waived: finding }, () => [
        `Waived ${id} (${finding.kind}).`,
        next(commandLine("skills", "scan", name)),
      ]);
    });

  subcommand(
    skills,
    "approve <name>",
    "approve a clean skill for export; any later change voids this",
    "skills approve deploying",
  ).action((name: string) => {
    context.requirePerson();
    const subject = subjectOf(context, name);
    const approval = subject.skills.change(() => approve(subject, signature(context)));
    context.print({ name, ...approval }, () => [
      `${approval.by} approved ${name} at ${approval.hash.slice(0, 12)}.`,
      next(commandLine("skills", "export", name, "--to", "DIR")),
    ]);
  });

  subcommand(
    skills,
    "export <name>",
    "write one approved skill to a public folder",
    "skills export deploying --to ../public-skills",
  )
    .requiredOption("--to <dir>", "the public folder (required)")
    .option("--check-only", "check that it could be exported, and write nothing")
    .action((name: string, { to, checkOnly = false }: { to: string; checkOnly?: boolean }) => {
      const subject = subjectOf(context, name);
      const run = () => exportSkill(subject, resolve(to), { checkOnly, ts: isoTime(Date.now()) });
      const done = checkOnly ? run() : subject.skills.change(run);
      context.print(
        done,
        () => `${checkOnly ? "Would write" : "Wrote"} ${count(done.files.length, "file")} to ${done.path}.`,
      );
    });
}

export function addSkillCommands(program: Command, context: Context): void {
  const skills = subcommand(
    program,
    "skills",
    "take a private skill to a public folder, through a scan and your approval",
    "skills list",
  );
  addSourceCommands(skills, context);
  addReviewCommands(skills, context);
}
