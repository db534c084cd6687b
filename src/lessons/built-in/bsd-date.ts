import { type BuiltIn, bsdRefuses, passes } from "./built-in.ts";

export const bsdDate: BuiltIn = {
  name: "bsd-date",
  advice:
    'When `date -d` fails with "illegal option", this is BSD date. Use `date -v-1d` for a relative date, `date -r ' +
    "SECONDS` for a timestamp, and `date -j -f FORMAT TEXT` to parse one.",
  why: "BSD date, as on macOS, has no `-d` or `--date`.",
  matches: (call) =>
    bsdRefuses(call, "date", "d-") || (passes(call, "date", /^-d/) && /^usage: date \[-jn/m.test(call.output)),
  covers: ({ text }) => /^-[vrj]/.test(text),
};
