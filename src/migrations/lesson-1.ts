import { z } from "zod";
import { likenessOf, packagesOf, placeOf } from "../compose/after.ts";
import type { Change, Fix } from "../compose/fix.ts";
import { formOf, replacementForm } from "../compose/form.ts";
import { fixKindOf, isTheMachines } from "../compose/origin.ts";
import { lessonText } from "../compose/wording.ts";
import { type After, type Form, oneOrMore } from "../match/form.ts";
import { wordsAddedBy } from "../match/pattern.ts";
import { literal } from "../match/text.ts";
import { packLessons } from "../packs/index.ts";
import { readShell } from "../read/index.ts";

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

function formFor(stored: Stored, fix: Fix, content: string): { form: Form; hintOnly?: string | undefined } {
  const { when, taught, builtIn, convention, changes, calls, why } = stored;
  const keys = { why: oneOrMore(why ?? []), from: calls?.[0] };
  if (convention) return { form: keys };
  const { program, words } = when ?? {};
  const [[change], packed] = [changes, builtIn && packLessons().find(({ id }) => id === builtIn)];
  if (packed) {
    const { say, ...form } = packed;
    return narrow(content === say ? { form: { ...form, ...keys } } : asHint(form), { program, words });
  }
  if (taught && change?.kind === "replace") {
    const form = replacementForm(change.instead, change.text);
    return narrow(wordsAddedBy(form).every((word) => content.includes(word)) ? { form } : asHint(form), {
      program,
      words,
    });
  }
  const output = when?.text && literal(when.text);
  const error = output ? undefined : oneOrMore([stored.family ?? stored.fingerprint, when?.shape ?? []].flat());
  const made = formOf(fix, { error, output, ...likenessIn(stored) }, keys, taught || undefined);
  const isReworded =
    content !== lessonText(fix, program) && !wordsAddedBy(made.form).every((word) => content.includes(word));
  // What the lesson's own command holds was no narrowing by a person.
  const own = readShell({ command: stored.command, output: "", exit: null, cwd: "/" }).steps[0]?.argv ?? [];
  const narrowing = {
    program: own[0]?.endsWith(program ?? "") ? undefined : program,
    words: words?.every((word) => stored.command.includes(word)) ? undefined : words,
  };
  const { form, hintOnly } = isReworded ? asHint(made.form) : made;
  return { form: { ...form, before: form.before && { ...form.before, ...narrowing } }, hintOnly };
}

const asHint = (form: Form): { form: Form; hintOnly: string } => ({
  form: { ...form, do: undefined, becomes: undefined, examples: form.examples?.filter(({ becomes }) => !becomes) },
  hintOnly: "its words were edited, and what it runs was not",
});

function narrow<T extends { form: Form }>(made: T, { program, words }: After): T {
  if (!program && !words) return made;
  const { after, before } = made.form;
  const within = <One extends After>(one: One): One => ({
    ...one,
    ...(program && { program }),
    ...(words && { words }),
  });
  return {
    ...made,
    form: {
      ...made.form,
      after: oneOrMore([after ?? []].flat().map(within)),
      before: before && within(before),
      examples: undefined,
    },
  };
}

/** Today's record for a lesson of format 1. It keeps its key, and so its counts. */
export function upgradedLesson(stored: Stored, content: string) {
  const { fingerprint, family, when, builtIn, taught, changes, why, ...origin } = stored;
  const formatting = family ? true : undefined;
  const error = family ?? fingerprint;
  const fix = { ...stored, formatting } as Fix;
  return {
    ...origin,
    ...formFor(stored, fix, content),
    by: builtIn ? "pack" : taught ? "person" : "draft",
    error,
    // No detector gave the name of a built-in lesson or a convention.
    detector: builtIn || stored.convention ? undefined : stored.detector,
    formatting,
    fix: builtIn ? undefined : fixKindOf(changes),
    belongsTo: origin.belongsTo ?? (isTheMachines(fix) ? "machine" : undefined),
  };
}
