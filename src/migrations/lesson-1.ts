import { z } from "zod";
import { likenessOf, packagesOf, placeOf } from "../match/compose/after.ts";
import type { Change, Fix } from "../match/compose/fix.ts";
import { formOf, replacementForm } from "../match/compose/form.ts";
import { fixKindOf, isTheMachines } from "../match/compose/origin.ts";
import { lessonText } from "../match/compose/wording.ts";
import { withTrueExamples } from "../match/examples.ts";
import { type After, type Form, listOf, oneOrMore } from "../match/form.ts";
import { packLessons } from "../match/packs/index.ts";
import { tokensOf, wordsAddedBy } from "../match/pattern.ts";
import { asHint, namesItsRewrite, REWORDED } from "../match/reworded.ts";
import { literal } from "../match/text.ts";
import { readShell } from "../read/index.ts";
import { programOf } from "../shell/steps.ts";
import { shortHash } from "../store/hash.ts";

const text = () => z.string().optional();
const texts = () => z.array(z.string()).optional();

/** A lesson of format 1, as far as it differs from today's record. */
export const lessonOfFormat1 = z.lazy(() =>
  z.looseObject({
    key: z.string(),
    fingerprint: z.string(),
    family: text(),
    detector: z.number(),
    when: z
      .object({ program: text(), words: texts(), targets: texts(), folder: text(), shape: text(), text: text() })
      .optional(),
    builtIn: text(),
    convention: text(),
    taught: z.boolean().optional(),
    changes: z.array(z.looseObject({ kind: z.string(), text: z.string() })).transform((all) => all as Change[]),
    message: z.string(),
    tool: text(),
    command: z.string(),
    head: text(),
    dir: z.string(),
    excerpt: z.string(),
    fault: z.enum(["environment", "code"]).catch("code"),
    calls: texts(),
    why: texts(),
  }),
);
type Stored = z.infer<typeof lessonOfFormat1>;

/** The oldest lessons have no conditions of their own. They follow from the call that they keep. */
function likenessIn({ when, tool, command, excerpt, changes }: Stored): After {
  if (when) {
    const place = placeOf(changes);
    const packages = place && when.targets && packagesOf(place, when.targets);
    return {
      program: when.program || undefined,
      words: when.words,
      package: packages,
      path: when.folder && `${when.folder}*`,
    };
  }
  const { failure, steps, gates } = readShell({ command, output: excerpt, exit: 1, cwd: "/project" });
  return !tool && excerpt && failure && steps[0] ? likenessOf(failure, steps[0], gates[0]?.targets ?? [], changes) : {};
}

const reasonsIn = ({ why = [], calls }: Stored): Form => ({ why: oneOrMore(why), from: calls?.[0] });

/** A form that was given whole, within the conditions that a person has put on it since. */
function narrowed(form: Form, { when: { program, words } = {} }: Stored): Form {
  if (!program && !words) return form;
  const conditions = { ...(program && { program }), ...(words && { words }) };
  const after = oneOrMore(listOf(form.after).map((one) => ({ ...one, ...conditions })));
  return withTrueExamples({ ...form, after, before: form.before && { ...form.before, ...conditions } });
}

/** `isReworded` is set if the memory's text no longer says what the form would run. */
interface Upgraded {
  form: Form;
  hintOnly?: string | undefined;
  isReworded?: boolean;
}

/** The lesson that a failure and its fix make. Its conditions hold before a command too, where the pattern does not say them. */
function fromFix(stored: Stored, fix: Fix, content: string): Upgraded {
  const { when: { text, shape = [], program, words = [] } = {}, family, fingerprint, taught, command } = stored;
  const error = text ? { output: literal(text) } : { error: oneOrMore([family ?? fingerprint, shape].flat()) };
  const { form, hintOnly } = formOf(fix, { ...error, ...likenessIn(stored) }, reasonsIn(stored), taught || undefined);
  const isReworded =
    content !== lessonText(fix, program) && !(wordsAddedBy(form).length > 0 && namesItsRewrite(content, form));
  if (!form.before) return { form, hintOnly, isReworded };

  const [step] = readShell({ command, output: "", exit: null, cwd: "/" }).steps;
  const pinned = listOf(form.before.command).flatMap(tokensOf);
  const unsaid = words.filter((word) => !pinned.some((token) => token.kind === "word" && token.value === word));
  const before = {
    ...form.before,
    ...(program && !(step && programOf(step) === program) && { program }),
    ...(unsaid.length > 0 && { words: unsaid }),
  };
  return { form: withTrueExamples({ ...form, before }), hintOnly, isReworded };
}

/** For each built-in rewrite of format 1, its `action` in the packs, and a hash of its words. No other action was approved then. */
const APPROVED: Record<string, [action: string, words: string]> = {
  "bsd-sed-in-place": ["7c148b75", "040e9db0"],
  "bsd-cat": ["97e06509", "62af565f"],
  "git-editor": ["8dfaa11f", "0d2547a6"],
  "no-coreutils": ["58646cd4", "0ecf79db"],
  "zsh-glob": ["68504210", "ba24c70d"],
  "zsh-equals": ["1a9a9acf", "6271baf0"],
};

/** Format 1 had four kinds of lesson: a convention, a built-in one, a taught replacement, and a fix. */
function upgradedForm(stored: Stored, fix: Fix, content: string): Upgraded {
  const { convention, builtIn, taught, changes } = stored;
  if (convention) return { form: reasonsIn(stored) };
  const packed = builtIn && packLessons().find(({ lesson }) => lesson.id === builtIn);
  if (packed) {
    const { say, ...whole } = packed.lesson;
    // As it was approved, it also answers a mere look at one pattern.
    if (builtIn === "zsh-glob") whole.after = { ...listOf(whole.after)[0], test: undefined };
    const form = narrowed({ ...whole, ...reasonsIn(stored) }, stored);
    const [action, words] = APPROVED[packed.lesson.id] ?? [];
    if (!form.becomes || action === packed.action)
      return { form, isReworded: shortHash(content).slice(0, 8) !== words };
    return { form: asHint(form), hintOnly: "what it would run has changed since it was approved" };
  }
  const [change] = changes;
  if (!taught || change?.kind !== "replace") return fromFix(stored, fix, content);
  const form = replacementForm(change.instead, change.text);
  return { form: narrowed(form, stored), isReworded: !namesItsRewrite(content, form) };
}

/** Today's record for a lesson of format 1. It keeps its key, and so its counts. */
export function upgradedLesson(stored: Stored, content: string) {
  const { fingerprint, family, when, builtIn, taught, changes, why, ...origin } = stored;
  const formatting = family ? true : undefined;
  const fix = { ...stored, formatting } as Fix;
  const { form, hintOnly, isReworded } = upgradedForm(stored, fix, content);
  return {
    ...origin,
    ...(isReworded && form.becomes ? { form: asHint(form), hintOnly: REWORDED } : { form, hintOnly }),
    by: builtIn ? "pack" : taught ? "person" : "draft",
    error: family ?? fingerprint,
    // No detector gave the name of a built-in lesson or a convention.
    detector: builtIn || stored.convention ? undefined : stored.detector,
    formatting,
    fix: builtIn ? undefined : fixKindOf(changes),
    belongsTo: origin.belongsTo ?? (isTheMachines(fix) ? "machine" : undefined),
  };
}
