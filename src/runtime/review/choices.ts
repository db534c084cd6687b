import { spelledOut } from "../../prompt/invisible.ts";
import type { CardAnswer } from "./card.ts";
import type { Dialogs } from "./flow.ts";

/** A host that can only show a text with two to four labelled choices. */
interface Chooser extends Pick<Dialogs, "say"> {
  /** Must show all of the text. Gives the label that was chosen, or `undefined` if the person cancels. */
  choose(text: string, labels: string[]): Promise<string | undefined>;
}

/** The host starts on the first choice, so that one decides nothing: Enter may have been pressed twice. */
const LABELS: [CardAnswer, string][] = [
  ["skip", "Skip"],
  ["approve", "Approve"],
  ["reject", "Reject"],
  ["undo", "Undo"],
];

/** Any answer but a label that was offered ends the review. */
export function choiceDialogs(host: Chooser): Dialogs {
  return {
    async ask({ title, proposal, lesson, answers }) {
      const offered = LABELS.filter(([answer]) => answers.includes(answer));
      const text = spelledOut([title, ...[...proposal, ...lesson].map((line) => line.text)].join("\n"));
      const labels = offered.map(([, label]) => label);
      const chosen = await host.choose(text, labels);
      return offered.find(([, label]) => label === chosen)?.[0] ?? "quit";
    },
    undoesLast: async (said) => (await host.choose(`${said}. That was the last one.`, ["Done", "Undo"])) === "Undo",
    edit: async () => undefined,
    say: (line, level) => host.say(line, level),
  };
}
