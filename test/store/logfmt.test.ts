import { expect, test } from "bun:test";
import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { appendLines, decodeLine, encodeLine, readRecords, seal } from "../../src/store/log.ts";
import { formatRecord, parseRecord } from "../../src/store/logfmt.ts";
import { tempFolder } from "../support/sandbox.ts";

const SEEDED = { seed: 20_260_101, numRuns: 2000 };
const awkward = fc.constantFrom(
  ...'"\\ =\n\r\t\0\u0085\u00a0\u2028\ufeff',
  "\ud800",
  "\udc00",
  "true",
  "\\n",
  " crc=00000000",
);
const anyText = fc.string({ unit: fc.oneof(awkward, fc.string({ unit: "binary", maxLength: 3 })) });
const anyFields = fc.dictionary(fc.stringMatching(/^[a-z][a-z_]{0,6}$/), anyText, {
  minKeys: 1,
  noNullPrototype: true,
});
const fieldsIn = (path) => [...readRecords(path)].map(({ fields }) => fields);

test("any strings survive the round trip through a file, each set as one record", () => {
  const records = fc.sample(anyFields, SEEDED);
  const path = join(tempFolder(), "log.logfmt");
  appendLines(path, records.map((one) => encodeLine(one)).join(""));
  expect(fieldsIn(path)).toEqual(records);
});

test("a line that is cut or changed anywhere is never misread", () => {
  const property = fc.property(
    anyFields,
    fc.nat(),
    fc.nat(3),
    fc.oneof(awkward, fc.constant("")),
    (fields, at, cut, put) => {
      const line = encodeLine(fields).trimEnd();
      const index = at % line.length;
      expect(decodeLine(line.slice(0, index), "log")).toBeUndefined();
      expect([undefined, fields]).toContainEqual(
        decodeLine(line.slice(0, index) + put + line.slice(index + cut), "log"),
      );
    },
  );
  fc.assert(property, SEEDED);
});

test("whatever the parser accepts of random text, it reads the same when that is written again", () => {
  const text = fc.string({ unit: fc.constantFrom("a=", "b=", " ", '"', "\\", "x", "\\u00", "=", "\t") });
  const accepted = fc.sample(text, { ...SEEDED, numRuns: 20_000 }).flatMap((line) => parseRecord(line) ?? []);
  expect(accepted.length).toBeGreaterThan(1000);
  expect(accepted.map((fields) => parseRecord(formatRecord(fields)))).toEqual(accepted);
});

test.each(['a="open', 'a="x"y', "a=1 a=2", "word", 'a=b"c', 'a="\\q"', "=1"])("%j is malformed", (line) => {
  expect(parseRecord(line)).toBeUndefined();
});

test("a torn line is not read, and costs the next line nothing", () => {
  const path = join(tempFolder(), "log.logfmt");
  writeFileSync(path, encodeLine({ n: 1 }) + encodeLine({ n: 2 }).slice(0, 12));
  expect(fieldsIn(path)).toEqual([{ n: "1" }]);
  appendLines(path, encodeLine({ n: 3 }));
  expect(fieldsIn(path)).toEqual([{ n: "1" }, undefined, { n: "3" }]);
});

test("megabytes of zeros from a crash hide no later line", () => {
  const path = join(tempFolder(), "log.logfmt");
  appendFileSync(path, Buffer.alloc(2_500_000));
  appendLines(path, encodeLine({ n: 1 }));
  expect(fieldsIn(path)).toEqual([undefined, { n: "1" }]);
});

test("a line of a newer version, and one over 64 KiB, are refused by name", () => {
  expect(() => decodeLine(seal("v=3 n=1"), "some.logfmt")).toThrow(/some\.logfmt has format version 3.*Update hardwon/);
  expect(() => encodeLine({ text: "界".repeat(22_000) })).toThrow("64 KiB");
});
