/* Prints what each facet of its input answers, in whichever runtime runs it. */
import { readFileSync } from "node:fs";
import { lookFromHere } from "../../src/hosts/look/here.ts";
import { shortHash } from "../../src/store/hash.ts";

const look = lookFromHere(process.argv[2]);
const answers = JSON.parse(readFileSync(0, "utf8")).map((source) => {
  const run = { facet: { name: "a.js", source, hash: shortHash(source) }, memory: "a", call: { dir: "." } };
  return look({ kind: "facet", name: "a.js", dir: ".", run });
});
console.log(JSON.stringify(answers));
