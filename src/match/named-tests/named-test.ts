import type { Step } from "../../read/index.ts";
import type { Call } from "../call.ts";
import type { Names } from "../text.ts";

export interface Tested {
  call: Call;
  /** The command that met the lesson's other conditions, if it has any about a command. */
  step: Omit<Step, "verdict"> | undefined;
  names: Names;
}

/** A condition that would be a puzzle as data. A lesson names it as `test`. */
export interface NamedTest {
  /** Follows "where", in the lesson's sentence. */
  says: string;
  /** The names that it gives can be used in `becomes`. */
  run(tested: Tested): Names | boolean;
}
