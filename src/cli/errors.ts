import { Argument, type Command, Option } from "commander";
import { type FixRecord, LEDGER, type LedgerEntry, readLedger } from "../errors/ledger.ts";
import { reporter } from "../errors/library.ts";
import { findError, needsHardening, recordFix, type TrackedError, trackErrors } from "../errors/tracker.ts";
import { timesInSessions } from "../lessons/wording.ts";
import { count, minute, oneLine, unbroken } from "../prompt/words.ts";
import { type ErrorReport, errorReport, lessonFor } from "../runtime/error-report.ts";
import type { ProjectStore } from "../runtime/project-store.ts";
import { LEVELS, type Level } from "../store/evidence.ts";
import { parseJson } from "../store/files.ts";
import { type Context, subcommand, UsageError, warnOfLines } from "./context.ts";
import { bold, dim, indent, next, red, section, table } from "./print.ts";

function errorRows(errors: TrackedError[]): string[] {
  const rows = errors.map(({ fingerprint, status, sessions, count, lastSeen, message }) => [
    fingerprint,
    status === "regressed" ? red(status) : status,
    String(sessions),
    String(count),
    lastSeen.slice(0, 10),
    message,
  ]);
  return table([["fingerprint", "status", "sessions", "count", "last seen", "message"].map(bold), ...rows]);
}

function entryLines({ ts, status, commit, action, filesChanged, notes, issue }: LedgerEntry): string {
  const head = `${minute(ts)}  ${status}${commit ? ` by ${commit.slice(0, 12)}` : ""}: ${oneLine(action)}`;
  return [
    head,
    ...[unbroken(filesChanged.join(", ")), notes, issue].filter(Boolean).map((text = "") => indent(dim(text))),
  ].join("\n");
}

function reportLines(report: ErrorReport): string[] {
  const { fingerprint, status, message, source, firstSeen, lastSeen, lesson, attempts, samples, instructions } = report;
  return [
    `${bold(unbroken(fingerprint))}  ${status}`,
    unbroken(message) + (source ? dim(`  ${unbroken(source)}`) : ""),
    `${timesInSessions(report)}, from ${minute(firstSeen)} to ${minute(lastSeen)}`,
    ...section("Lesson", lesson ? [`${lesson.id} (${lesson.state}) ${lesson.content}`] : []),
    ...section(
      "The instructions ask for this command",
      instructions.map(({ file, line, text }) => unbroken(`${file}:${line}: ${text}`)),
    ),
    ...section("Ledger", attempts.map(entryLines)),
    ...section(
      "Samples",
      samples.map(
        ({ ts, cmd, input, component, excerpt }) =>
          `${dim(minute(ts))}  ${cmd ?? input ?? component ?? ""}\n${indent(String(excerpt))}`,
      ),
    ),
  ];
}

function trackedErrors(store: ProjectStore): ReturnType<typeof trackErrors> {
  const tracked = trackErrors(store, store.project.root);
  warnOfLines(LEDGER, tracked.problems);
  return tracked;
}

function addErrors(program: Command, context: Context): void {
  const errors = subcommand(
    program,
    "errors",
    "rank the errors that need hardening, by sessions hit and recency",
    "errors --all",
  )
    .option("--all", "every error class, also the new and the fixed ones")
    .action(({ all }: { all?: boolean }) => {
      using store = context.open();
      const tracked = trackedErrors(store);
      const shown = tracked.errors
        .filter((error) => all || needsHardening(error))
        .map((error) => ({ ...error, lesson: lessonFor(store, error) }));
      const others =
        tracked.errors.length > 0
          ? ` ${count(tracked.errors.length, "class", "classes")} in all.${next(context.suggest("errors --all"))}`
          : "";
      context.print(shown, () =>
        shown[0]
          ? [...errorRows(shown), next(context.suggest(["errors", "show", shown[0].fingerprint]))]
          : `No error needs hardening.${others}`,
      );
    });

  subcommand(
    errors,
    "show <fingerprint>",
    "show one error class, with its samples, lesson and ledger entries",
    "errors show 3f2a9c1b7d40",
  ).action((name: string) => {
    using store = context.open();
    const report = errorReport(store, findError(trackedErrors(store), name));
    context.print(report, () => reportLines(report));
  });
}

function addLedger(program: Command, context: Context): void {
  const ledger = subcommand(
    program,
    "ledger",
    "the repository's record of errors that were fixed for good",
    "ledger list",
  );
  subcommand(
    ledger,
    "add <fingerprint>",
    "record a fix, or a decision not to fix",
    `ledger add 3f2a9c1b7d40 --commit HEAD --action "Pin Node 22"`,
  )
    .requiredOption("--action <text>", "what was done (required)")
    .option("--commit <sha>", "the commit that fixed it; required unless the status is wontfix")
    .addOption(
      new Option("--status <status>", "wontfix needs no commit").choices(["fixed", "wontfix"]).default("fixed"),
    )
    .option("--notes <text>", "anything that the next attempt should know")
    .option("--issue <url>", "the issue that tracks it")
    .action((fingerprint: string, record: FixRecord) => {
      if (!record.commit && record.status === "fixed") throw new UsageError("Give --commit, or --status wontfix.");
      using store = context.open();
      const entry = recordFix(store, store.project.root, fingerprint, record, store.clock.now());
      context.print(entry, () => [entryLines(entry), next("git add .hardwon")]);
    });

  subcommand(ledger, "list", "list the entries, oldest first", "ledger list").action(() => {
    const { entries, problems } = readLedger(context.project("read").root);
    warnOfLines(LEDGER, problems);
    const lines = entries.flatMap((entry) => [
      bold(unbroken(`${entry.errorClass}  ${entry.errorPattern}`)),
      indent(entryLines(entry)),
    ]);
    context.print(entries, () => (lines.length > 0 ? lines : "The ledger is empty."));
  });
}

export function addErrorCommands(program: Command, context: Context): void {
  addErrors(program, context);
  addLedger(program, context);
  subcommand(
    program,
    "log",
    "add a line to the project's redacted log, from any program",
    `log error deploy "Upload timed out"`,
  )
    .addArgument(new Argument("<level>").choices(LEVELS))
    .argument("<component>")
    .argument("<message...>")
    .option("--context <json>", "details to keep with it")
    .action((level: Level, component: string, words: string[], options: { context?: string }) => {
      const details = options.context === undefined ? undefined : parseJson(options.context);
      if (options.context !== undefined && details === undefined) throw new UsageError("--context must be JSON.");
      reporter()(context.project("write"), { level, component, what: words.join(" "), context: details });
      context.print({ logged: true }, () => "");
    });
}
