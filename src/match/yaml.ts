import { createRequire } from "node:module";
import type * as Yaml from "yaml";
import { z } from "zod";
import { code, shorten } from "../prompt/words.ts";
import { Refusal } from "../store/refusal.ts";
import { formSchemas, type Lesson } from "./form.ts";
import { type Problem, problemsOf } from "./problems.ts";
import { isPattern } from "./text.ts";

/** Loaded with the first file, which a hook never reads. */
export const yaml = (): typeof Yaml => createRequire(import.meta.url)("yaml");

export const MAX_FILE_MIB = 1;
/** The last three bound the time that a file takes. What an alias repeats counts each time. */
export const FILE_LIMITS = {
  lessons: 1000,
  "levels of nesting": 10,
  "YAML tokens": 200_000,
  values: 30_000,
  "/patterns/": 1000,
};

/** The keys whose text may well hold a ` #`. */
const PROSE = /\b(?:say|why|output|prints|command|unless|line|run|becomes)$/;
const QUOTE = "Put the whole text in single quotes";
const WIDTH = 100;

/** Prints a list of lessons, as people write one. */
export function lessonYaml(lessons: Lesson[]): string {
  const { Document, isCollection, isMap, isPair, stringify, visit } = yaml();
  const print = (lesson: Lesson): string => {
    // The schema gives the keys in its own order.
    const ordered = formSchemas().lesson.safeParse(lesson).data ?? lesson;
    const document = new Document([ordered.before?.finish ? { ...ordered, before: "finish" } : ordered], {
      aliasDuplicateObjects: false,
    });
    visit(document, (_, node, path) => {
      const [depth, parent] = [path.filter(isCollection).length, path.at(-1)];
      if (!isCollection(node) || depth < 2) return undefined;
      const lead = isPair(parent) ? `${parent.key}: ` : "- ";
      node.flow = true;
      const line = `${"  ".repeat(depth - 1)}${lead}${stringify(node, { lineWidth: 0 }).trimEnd()}`;
      node.flow = line.length <= WIDTH && !line.includes("\n") && !node.items.some(isMap);
      return node.flow ? visit.SKIP : undefined;
    });
    return document.toString({ lineWidth: 0, doubleQuotedMinMultiLineLength: Number.POSITIVE_INFINITY });
  };
  // A blank line would become part of a text that ends in one.
  return lessons.map(print).reduce((all, one) => all + (/^$|\n *\n$/.test(all) ? "" : "\n") + one, "") || "[]\n";
}

type Path = Problem["path"];

/** A lesson in a file. */
export interface Written {
  lesson: Lesson;
  /** The line of a key, or of the nearest one round it that is written. */
  lineOf(path?: Path): number;
}

/** What a schema takes, in the order in which to try it. */
function choicesOf(schema: z.core.$ZodType): z.ZodType[] {
  if (schema instanceof z.ZodOptional) return choicesOf(schema.unwrap());
  return schema instanceof z.ZodUnion ? schema.options.flatMap(choicesOf) : [schema as z.ZodType];
}

/** YAML's own guess at a type would make 1.10 into 1.1, so all is read as text, and the form says what is not. */
function typed(text: string, { type }: z.ZodType): unknown {
  if (type === "enum") return text.toLowerCase();
  if (type === "number" && /^-?\d+$/.test(text)) return Number(text);
  return type === "boolean" || type === "literal" ? (z.stringbool().safeParse(text).data ?? text) : text;
}

const WANTED: Record<string, string> = { number: "a whole number", boolean: "true or false", array: "a list" };

const causeOf: z.core.$ZodErrorMap = (issue) => {
  if (issue.input === undefined) return "it is missing";
  if (issue.code === "invalid_value") return `give one of: ${issue.values.join(", ")}`;
  if (issue.code === "too_small") return issue.origin === "number" ? `give ${issue.minimum} or more` : "it is empty";
  if (issue.code === "too_big")
    return `it is over the limit of ${issue.maximum}${{ string: " characters", array: " entries" }[issue.origin as string] ?? ""}`;
  return issue.code === "invalid_type" ? `give ${WANTED[issue.expected] ?? "keys with values"}` : undefined;
};

/** The library's own words speak of YAML's grammar, and not of what was typed. */
function syntaxCause({ code: kind, message }: Yaml.YAMLError, line: string): string {
  if (kind === "TAB_AS_INDENT" || /^ *\t/.test(line)) return "it is indented with a tab. Use spaces";
  if (/(?:^ *-?|:)\u00a0/.test(line)) return "it has a no-break space. Use a plain one";
  if (/^```/.test(line)) return "this is a Markdown fence. Remove it";
  if (kind === "BAD_DQ_ESCAPE") return `in double quotes, a backslash starts an escape. ${QUOTE}`;
  const [, mark] = /(?::|^ *-) +([`*@%])/.exec(line) ?? /: [^'"{[,:]*(: |:$| #(?=\S))/.exec(line) ?? [];
  if (mark) return `${code(mark)} means something to YAML here. ${QUOTE}`;
  return `this is not valid YAML (${shorten(message, 120)}). Check the indentation, and quote a text that starts with a bracket or a quote, or holds \`: \``;
}

/** The library makes an Error of every bad token, and their stacks would take seconds. */
function withoutStacks<T>(run: () => T): T {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    return run();
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}

class Reader {
  readonly #yaml = yaml();
  readonly #lines = new this.#yaml.LineCounter();
  readonly #aliased = new Map<unknown, Yaml.Node | undefined>();
  readonly #used: Partial<typeof FILE_LIMITS> = {};
  readonly #text: string;
  readonly #name: string;

  constructor(text: string, name: string) {
    this.#text = text;
    this.#name = name;
  }

  *lessons(): Generator<Written | BadLesson> {
    const ids = new Map<string, number>();
    for (const node of this.#entries()) {
      this.#count("lessons", node.range?.[0] ?? 0);
      try {
        yield this.#lesson(node, ids);
      } catch (bad) {
        if (!(bad instanceof BadFile)) throw bad;
        const id = this.#yaml.isMap(node) ? node.get("id") : undefined;
        yield { bad, id: typeof id === "string" ? id : undefined };
      }
    }
  }

  #lesson(node: Yaml.Node, ids: Map<string, number>): Written {
    const offsets = new Map([["", node.range?.[0] ?? 0]]);
    const offsetOf = (path: Path): number => offsets.get(path.join(".")) ?? offsetOf(path.slice(0, -1));
    const lineOf = (path: Path = []): number => this.#lines.linePos(offsetOf(path)).line;
    const lesson = this.#value(node, formSchemas().lesson, [], offsets) as Lesson;
    for (const { path, message } of problemsOf(lesson)) this.#refuse(offsetOf(path), path, message);
    const twin = ids.get(lesson.id);
    if (twin) this.#refuse(offsetOf(["id"]), ["id"], `the lesson on line ${twin} is also called ${lesson.id}`);
    ids.set(lesson.id, lineOf(["id"]));
    return { lesson, lineOf };
  }

  #refuse(offset: number, path: Path, cause: string): never {
    const key = shorten(path.filter((part) => typeof part === "string").join("."), 80);
    const { line } = this.#lines.linePos(offset);
    throw new BadFile(this.#name, line, `${key && `${code(key)}: `}${cause}.`);
  }

  #count(what: keyof typeof FILE_LIMITS, offset: number, amount = (this.#used[what] ?? 0) + 1): void {
    this.#used[what] = amount;
    const aliases = what === "values" ? ", counting those that aliases repeat" : "";
    if (amount > FILE_LIMITS[what])
      this.#refuse(
        offset,
        [],
        `the file is over the limit of ${FILE_LIMITS[what].toLocaleString("en")} ${what}${aliases}`,
      );
  }

  /** Holds the text to the limits as it is parsed, since the library's next step recurses. */
  *#tokens(): Generator<Yaml.CST.Token> {
    const parser = new this.#yaml.Parser();
    for (const lexeme of new this.#yaml.Lexer().lex(this.#text)) {
      yield* parser.next(lexeme);
      this.#count("YAML tokens", parser.offset);
      this.#count("levels of nesting", parser.offset, parser.stack.filter(this.#yaml.CST.isCollection).length);
    }
    yield* parser.end();
  }

  *#entries(): Generator<Yaml.Node> {
    const { Composer, isAlias, isNode, isScalar, isSeq, visit } = this.#yaml;
    for (const { index } of this.#text.matchAll(/(?<![^\n])/g)) this.#lines.addNewLine(index);
    const marker = this.#text.search(/(?<![^\n])(?:<{7}|={7}|>{7}|\|{7})/);
    if (marker >= 0) this.#refuse(marker, [], "this is a merge conflict marker. Finish the merge");
    // The library's own search for a repeated key, and for an alias's anchor, takes quadratic time.
    const composer = new Composer({ schema: "failsafe", uniqueKeys: false });
    for (const document of withoutStacks(() => [...composer.compose(this.#tokens())])) {
      const [error] = document.errors;
      if (error) this.#refuseSyntax(error);
      const anchors = new Map<string, Yaml.Node>();
      this.#aliased.clear();
      visit(document, (_, node) => {
        if (isAlias(node)) this.#aliased.set(node, anchors.get(node.source));
        else if (isNode(node) && node.anchor) anchors.set(node.anchor, node);
      });
      const used = new Set(this.#aliased.values());
      for (const node of anchors.values())
        if (isScalar(node) && !used.has(node))
          this.#refuse(node.range?.[0] ?? 0, [], `\`&\` starts an anchor. ${QUOTE}`);
      const { contents } = document;
      if (isSeq(contents)) yield* contents.items;
      else if (contents && !(isScalar(contents) && contents.value === "")) yield contents;
    }
  }

  #refuseSyntax(error: Yaml.YAMLError): never {
    // A bracket that is left open is noticed only on a later line.
    const isOpen = /end with a [\]}]/.test(error.message);
    const offset = isOpen ? this.#text.slice(0, error.pos[0]).trimEnd().length : error.pos[0];
    const start = this.#lines.lineStarts[this.#lines.linePos(offset).line - 1] ?? 0;
    const [line = ""] = this.#text.slice(start, start + 4000).split("\n");
    const key = [...line.slice(0, offset - start + 2).matchAll(/(?:^[ -]*|[{,] *)(\w+):/g)].at(-1)?.[1];
    return this.#refuse(offset, key ? [key] : [], syntaxCause(error, line));
  }

  /** Reads a node as its part of the form wants it. Each part is checked by itself, so no union hides the cause. */
  #value(written: unknown, part: z.core.$ZodType, path: Path, offsets: Map<string, number>): unknown {
    const { isAlias, isMap, isScalar, isSeq } = this.#yaml;
    const offset = offsets.get(path.join(".")) ?? 0;
    const refuse = (cause: string, at = path): never => this.#refuse(offsets.get(at.join(".")) ?? offset, at, cause);
    const keys = path.filter((key) => typeof key === "string").join(".");
    const within = (step: string | number, start: unknown): Path => {
      offsets.set([...path, step].join("."), (start as Yaml.Node | null)?.range?.[0] ?? offset);
      return [...path, step];
    };
    this.#count("values", offset);
    const node = isAlias(written) ? this.#aliased.get(written) : written;
    if (node === undefined) refuse(`\`*\` starts an alias, and no anchor has this name. ${QUOTE}`);
    const choices = choicesOf(part);
    const shapes = isSeq(node) ? ["array"] : isMap(node) ? ["object", "record"] : [];
    const schema = choices.find(({ type }) => shapes.includes(type)) ?? (choices[0] as z.ZodType);

    let value: unknown = null;
    if (isSeq(node) && schema instanceof z.ZodArray) {
      value = node.items.map((item, at) => this.#value(item, schema.element, within(at, item), offsets));
    } else if (isMap(node) && (schema instanceof z.ZodObject || schema instanceof z.ZodRecord)) {
      const entries = new Map<string, unknown>();
      for (const pair of node.items) {
        const key = isScalar(pair.key) ? String(pair.key.value) : "?";
        const at = within(key, pair.key);
        if (entries.has(key)) refuse("it is given twice. For several values, write a list", at);
        if (key === "<<") refuse("YAML's merge key is not read. Use an alias for a whole value", at);
        if (pair.value === null) refuse(`it has no value. Write \`key: value\`, and quote a text with a comma`, at);
        if (schema instanceof z.ZodObject && !Object.hasOwn(schema.shape, key))
          refuse(`there is no such key. The keys here are: ${Object.keys(schema.shape).join(", ")}`, at);
        const inner = schema instanceof z.ZodObject ? schema.shape[key] : schema.valueType;
        entries.set(key, this.#value(pair.value, inner, at, offsets));
      }
      value = Object.fromEntries(entries);
    } else if (isScalar(node)) {
      const [text, end = 0] = [String(node.value), node.range?.[1]];
      if (node.tag && !node.tag.endsWith(":str")) refuse(`\`!\` starts a tag. ${QUOTE}`);
      if (node.type === "PLAIN" && PROSE.test(keys) && /^[ \t]*#\S/.test(this.#text.slice(end, end + WIDTH)))
        refuse(`\` #\` starts a comment, which cuts the text short. ${QUOTE}, or put a space after the #`);
      if (isPattern(text)) this.#count("/patterns/", offset);
      value = keys === "before" && /^finish$/i.test(text) ? { finish: true } : typed(text, schema);
    } else if (schema.type === "string") {
      refuse(`give a text. One that starts with a bracket, or holds \`: \`, is not read as one. ${QUOTE}`);
    }
    const { data, error } = schema.safeParse(value, { error: causeOf });
    const [issue] = error?.issues ?? [];
    return issue ? refuse(issue.message, [...path, ...(issue.path as Path)]) : data;
  }
}

/** What is wrong with a file of lessons, and where. */
export class BadFile extends Refusal {
  readonly line: number;
  readonly problem: string;

  constructor(name: string, line: number, problem: string) {
    super("invalid", `${name}:${line}: ${problem}`);
    this.line = line;
    this.problem = problem;
  }
}

/** An entry of a file that is no lesson. */
export interface BadLesson {
  bad: Refusal;
  id: string | undefined;
}

/** Reads the text of a file: a list of lessons, or one, in each of its documents. It throws if that is no YAML. */
export function parseEach(text: string, name: string): Iterable<Written | BadLesson> {
  if (Buffer.byteLength(text) > MAX_FILE_MIB * 2 ** 20)
    throw new Refusal("invalid", `${name} is over the limit of ${MAX_FILE_MIB} MiB.`);
  return new Reader(text.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n"), name).lessons();
}

/** The same, refusing all at the first problem. */
export const parseLessons = (text: string, name: string): Written[] =>
  Array.from(parseEach(text, name), (one) => {
    if ("bad" in one) throw one.bad;
    return one;
  });
