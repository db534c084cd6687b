/* Runs one facet for `facet.ts`, in a process that can be ended: a job comes in, and its answer goes out. */
import { readFileSync } from "node:fs";
import { runJob } from "./facet-run.ts";

process.stdout.write(JSON.stringify({ answer: runJob(JSON.parse(readFileSync(0, "utf8"))) }));
