import { Refusal } from "../store/refusal.ts";

/** A run needs a POSIX shell for its verifier, and process groups to end what its probes have started. */
export function checkPlatform(platform: string = process.platform): void {
  if (platform === "win32")
    throw new Refusal(
      "invalid",
      "`improve` cannot run on Windows, since it could not end its probes there. Run it in WSL.",
    );
}
