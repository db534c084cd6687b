import { withTrueExamples } from "./examples.ts";
import type { Form } from "./form.ts";
import { wordsAddedBy } from "./pattern.ts";

export const REWORDED = "its words were edited, and what it runs was not";

export const asHint = (form: Form): Form => withTrueExamples({ ...form, do: undefined, becomes: undefined });

/** Whether a text names each word that a rewrite adds, and not only a longer one: `STAGE=production` is not `STAGE=prod`. */
export const namesItsRewrite = (text: string, form: Form): boolean =>
  wordsAddedBy(form).every((word) =>
    text.split(word).some((rest, at, all) => at > 0 && !/[\w/-]$/.test(all[at - 1] ?? "") && !/^\.?[\w/-]/.test(rest)),
  );
