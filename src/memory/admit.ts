import { hintText } from "../prompt/hint.ts";
import { redactAll } from "../redact/secrets.ts";
import { formatRecord } from "../store/logfmt.ts";
import { messageOf, Refusal } from "../store/refusal.ts";
import { presentFiles } from "./cited-files.ts";
import { type Body, wordingSchema } from "./memory.ts";

/** Leaves room on a journal line for the operation's own fields. */
const MAX_BODY_KIB = 56;

function checked(body: Body): Body {
  const { data, error } = wordingSchema.safeParse(body);
  if (!data) throw new Refusal("invalid", `Not stored: ${error.issues[0]?.message}.`);
  return { ...body, ...data };
}

/** Gives a body as it would be stored: within the limits, redacted, and with the files below `root` that it cites. */
export function admit(given: Body, hintBudget: number, root: string | undefined): Body {
  // Checked before, so that a huge text is refused quickly, and after, since redaction can lengthen it.
  const body = checked(redactAll(checked(given)));
  if (Buffer.byteLength(formatRecord({ body: JSON.stringify(body) })) > MAX_BODY_KIB * 1024) {
    throw new Refusal("invalid", `Not stored: with all its fields, the memory is over ${MAX_BODY_KIB} KiB.`);
  }
  if (!body.lesson) return { ...body, files: root ? presentFiles(body.content, root) : [] };
  try {
    hintText(body.content, hintBudget);
  } catch (cause) {
    throw new Refusal("invalid", `${messageOf(cause)} Shorten the lesson, or raise \`budgets.hint\`.`);
  }
  return { ...body, files: [] };
}
