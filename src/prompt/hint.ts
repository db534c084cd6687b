import { assemble } from "./budget.ts";
import { code, oneLine, withoutTags } from "./words.ts";

const OPEN = "<hardwon-hint>";
const CLOSE = "</hardwon-hint>";

const LEADS = {
  fixed: "This error has been fixed here before.",
  known: "This error has a known cause.",
  command: "An approved lesson is about this command.",
  edit: "An approved lesson is about this file.",
};

/** The text that is appended to a failing tool result. Throws `BudgetError` if the lesson is too long. */
export function hintText(lesson: string, limit: number, lead: keyof typeof LEADS = "fixed"): string {
  const parts = [OPEN, LEADS[lead], withoutTags(lesson), CLOSE];
  return assemble(
    parts.map((text) => ({ text })),
    { what: "lesson's hint", limit },
  ).text;
}

/** The line that is appended when a test was failing before. It holds counts and dates only, so it needs no approval. */
export function failingNotice({
  sessions,
  first = "",
  last = "",
}: {
  sessions: number;
  first?: string;
  last?: string;
}): string {
  const [from, to] = [first.slice(0, 10), last.slice(0, 10)];
  const dates = from === to ? `on ${to}` : `from ${from} to ${to}`;
  const history = `it failed the same way in ${sessions} earlier sessions (${dates}), and no session has seen it pass since`;
  return `${OPEN}The first test that fails here was already failing: ${history}.${CLOSE}`;
}

/** The line that is appended when a command is sent again and again. It too holds only a count. */
export const loopNotice = (times: number): string =>
  `${OPEN}This command has now failed the same way ${times} times running, with nothing changed between.${CLOSE}`;

/** Takes hints out of a tool's output: hosts store ours with the result, and a program can print a copy. */
export function withoutHints(output: string): string {
  let kept = "";
  let from = 0;
  for (let open = output.indexOf(OPEN); open !== -1; open = output.indexOf(OPEN, from)) {
    const close = output.indexOf(CLOSE, open);
    if (close === -1) break;
    kept += output.slice(from, open).trimEnd();
    from = close + CLOSE.length;
  }
  return kept + output.slice(from);
}

/** A comment, so that it does not change what runs. */
export const AS_TYPED = /(?:^|[ \t])# ?as typed[ \t]*$/im;

/** Appended to the result of a command that a lesson changed. */
export const rewriteText = (ran: string, lesson: string): string =>
  `${OPEN}${withoutTags(`This ran as ${code(ran)}, by an approved lesson: ${oneLine(lesson)}`)} To run a line unchanged, end it with \`# as typed\`.${CLOSE}`;

const notDone = (isEdit: boolean): string => (isEdit ? "This edit was not made" : "This command was not run");

const block = (lead: string, lesson: string, last: string): string =>
  [OPEN, lead, withoutTags(lesson), last, CLOSE].join("\n");

/** What the model reads in place of a result. */
export const stopText = (lesson: string, isAboutFailure: boolean, isEdit = false): string =>
  block(
    `${notDone(isEdit)}${isAboutFailure ? ": it is known to hang, or to fail slowly" : ", by an approved lesson"}.`,
    lesson,
    `If you need it as it is, send the same ${isEdit ? "edit" : "command"} again.`,
  );

export const refusalText = (lesson: string, isEdit: boolean): string =>
  block(
    `${notDone(isEdit)}, by an approved rule.`,
    lesson,
    "It will be refused again. Do not work round it; if it is needed, tell the user.",
  );

/** What the model reads when the end of its turn is held back. */
export const holdText = (lesson: string): string =>
  block("Before you finish, by an approved rule:", lesson, "You are held back only this once.");
