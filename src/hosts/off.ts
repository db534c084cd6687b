/** Set in a host that hardwon itself puts a question to. With it, the plugin in opencode and pi does not start. */
export const OFF_SWITCH = "HARDWON_OFF";

export const isOff = (): boolean => process.env[OFF_SWITCH] === "1";
