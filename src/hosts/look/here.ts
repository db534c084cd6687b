import type { Facts } from "../../match/facts.ts";
import { normalPath } from "../../shell/paths.ts";
import { lookAt } from "./index.ts";
import { shellOf } from "./shell.ts";

/** The machine as a person's own command finds it. Each question is asked once, however many calls raise it. */
export function lookFromHere(root: string): Facts {
  const look = lookAt(normalPath(root), () => shellOf(process.env, process.env.SHELL));
  const known = new Map<string, ReturnType<Facts>>();
  return (question) => {
    const key = JSON.stringify(question);
    if (!known.has(key)) known.set(key, look(question));
    return known.get(key);
  };
}
