import { spelledOut } from "../../prompt/invisible.ts";
import { readStatus } from "./status.ts";
import { memoriesLine, statusText } from "./status-text.ts";

/** For the `/hardwon` command. `brief` holds counts only, so a model may see it. */
export function statusInHost(directory: string): { text: string; brief: string } {
  const status = readStatus(process.env, directory, { askVersions: false, hosted: true });
  return { text: spelledOut(statusText(status)), brief: `hardwon's memories: ${memoriesLine(status.counts)}` };
}
