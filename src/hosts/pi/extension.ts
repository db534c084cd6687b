import { messageOf } from "../../store/refusal.ts";
import { withCompiledCode } from "../bundle/compiled.ts";
import { bundled } from "../bundle/load.ts";
import { isOff } from "../off.ts";
import type { ExtensionApi } from "./api.ts";
import type * as Plugin from "./plugin.ts";

/** The extension, as pi loads it. */
export default async function hardwon(pi: ExtensionApi): Promise<void> {
  if (isOff()) return;
  try {
    const { register } =
      bundled<typeof Plugin>("hosts/pi/plugin.ts", withCompiledCode) ?? (await import("./plugin.ts"));
    // Only a file that pi's own loader has read can import pi.
    const host = await import("@earendil-works/pi-coding-agent").catch(() => undefined);
    register(pi, host?.VERSION, () => import("@earendil-works/pi-tui"));
  } catch (error) {
    // A factory that throws stops pi from starting.
    console.error(`hardwon could not start: ${messageOf(error)}`);
  }
}
