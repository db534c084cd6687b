import { dirname } from "node:path";
import { pinned } from "./hosts/drivers/driver.ts";

export const PWSH = pinned(".pwsh/bin/pwsh");

/** Puts it on a host's PATH, with its telemetry and its update check off. */
export const withPwsh = (PATH: string | undefined) => ({
  PATH: `${PATH}:${dirname(PWSH ?? "")}`,
  POWERSHELL_TELEMETRY_OPTOUT: "1",
  POWERSHELL_UPDATECHECK: "Off",
  DOTNET_CLI_TELEMETRY_OPTOUT: "1",
});
