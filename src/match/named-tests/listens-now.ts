import type { NamedTest } from "./named-test.ts";

export const listensNow: NamedTest = {
  says: "<port> is open on loopback, and 127.0.0.1 was not tried",
  run: ({ call, names: { port = "" } }) =>
    "failure" in call &&
    !call.output?.includes(`127.0.0.1:${port}`) &&
    call.facts?.({ kind: "port", name: port, dir: call.dir ?? "." }) === true,
};
