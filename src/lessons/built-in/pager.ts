import { type BuiltIn, hung } from "./built-in.ts";

export const pager: BuiltIn = {
  name: "pager",
  advice:
    'When a command hangs at "(END)" or "Press RETURN", it is waiting in a pager. Use `git --no-pager`, or pipe ' +
    "the command through `cat`.",
  why: "In a shell with a terminal, long output goes to a pager that nobody closes.",
  matches: (call) =>
    hung(call) && /^(?:\(END\)|:$|--More--|WARNING: terminal is not fully functional)/m.test(call.output),
  covers: ({ text }) => /^--no-pager$|^\w*PAGER=/.test(text),
};
