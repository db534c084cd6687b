export { isFormatter, isInspection, isSetup } from "../shell/roles.ts";
export { DETECTOR_VERSION } from "./errors/fingerprint.ts";
export { readToolError } from "./errors/tool-error.ts";
export { covers, gateKey } from "./gates/covers.ts";
export { clean, clip, deprecationNotice } from "./output.ts";
export { readShell } from "./read-shell.ts";
export * from "./types.ts";
