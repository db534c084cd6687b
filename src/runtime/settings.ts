import { createRequire } from "node:module";
import { isAbsolute, join } from "node:path";
import type * as Jsonc from "jsonc-parser";
import { z } from "zod";
import { GATE_KINDS } from "../read/index.ts";
import { ifPresent, parseJson, readText } from "../store/files.ts";
import { configHome, type Env, userHome } from "../store/home.ts";
import { messageOf } from "../store/refusal.ts";
import { IMPROVE_DEFAULTS, improveSchema, verifierSchema } from "./improve-settings.ts";

function compiles(source: string): boolean {
  try {
    return Boolean(new RegExp(source));
  } catch {
    return false;
  }
}

/** Apart from the schema, which a process that finds no settings never builds. */
const DEFAULTS = {
  autoApprove: "none" as const,
  prevent: true,
  retentionDays: 90,
  gates: [],
  privateTerms: [],
  skillPaths: [],
  improve: IMPROVE_DEFAULTS,
  budgets: { digest: 1200, hint: 500, handoff: 2000, reply: 6000 },
};

const pattern = z.string().refine(compiles, "not a valid regular expression").optional();
const plainGate = z.strictObject({ command: z.string().trim().min(1), kind: z.enum(GATE_KINDS) });
const characters = (standard: number, least: number) => z.int().min(least).max(100_000).default(standard);

const settingsSchema = z.lazy(() =>
  z.strictObject({
    $schema: z.string().optional(),
    autoApprove: z.enum(["none", "confirmed", "all"]).default(DEFAULTS.autoApprove),
    prevent: z.boolean().default(DEFAULTS.prevent),
    retentionDays: z.int().min(1).max(36_500).default(DEFAULTS.retentionDays),
    gates: z.array(plainGate.extend({ pass: pattern, fail: pattern })).default([]),
    privateTerms: z.array(z.string().trim().min(2)).default([]),
    skillPaths: z
      .array(
        z.string().refine((path) => isAbsolute(path) || path.startsWith("~/"), "must be absolute, or start with ~/"),
      )
      .default([]),
    improve: improveSchema.prefault({}),
    budgets: z
      .strictObject({
        digest: characters(DEFAULTS.budgets.digest, 400),
        hint: characters(DEFAULTS.budgets.hint, 150),
        handoff: characters(DEFAULTS.budgets.handoff, 400),
        reply: characters(DEFAULTS.budgets.reply, 1000),
      })
      .prefault({}),
  }),
);

/** A clone is not trusted: it may name its gates, but may not have a regular expression run. */
const repositorySchema = z.lazy(() =>
  z.strictObject({
    $schema: z.string().optional(),
    gates: z.array(plainGate).default([]),
    improve: z.strictObject({ verifier: verifierSchema }).default({}),
  }),
);

export interface Settings extends z.infer<typeof settingsSchema> {
  /** Kept apart from the user's own, because it must be confirmed before it is run. */
  repositoryVerifier?: string | undefined;
}

interface LoadedSettings {
  settings: Settings;
  /** Each names a file and a setting. That setting has its default. */
  problems: string[];
}

const settingsPath = (env: Env): string => join(configHome(env), "hardwon", "config.json");

type Tree = Record<PropertyKey, unknown>;
const isTree = (value: unknown): value is Tree => typeof value === "object" && value !== null && !Array.isArray(value);
const isEmpty = (tree: Tree): boolean => Object.keys(tree).length === 0;

/** Parses JSON with comments and trailing commas. An error names the line. */
export function parseJsonc(text: string): unknown {
  const plain = parseJson(text);
  if (plain !== undefined || !text.trim()) return plain;
  // Loaded only for a file that needs it, since that takes longer than all else that a host's start asks of hardwon.
  const { parse, printParseErrorCode }: typeof Jsonc = createRequire(import.meta.url)("jsonc-parser");
  const errors: Jsonc.ParseError[] = [];
  const value = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (!errors[0]) return value;
  const line = text.slice(0, errors[0].offset).split("\n").length;
  throw new Error(`line ${line} is not valid JSON (${printParseErrorCode(errors[0].error)})`);
}

function readLayer(path: string, problems: string[]): unknown {
  try {
    return parseJsonc(ifPresent(() => readText(path, 1)) ?? "");
  } catch (error) {
    problems.push(`${path}: ${messageOf(error).replace(`${path} is`, "it is")}`);
    return undefined;
  }
}

/** Takes a bad setting out: of a list, the whole item. */
function remove(tree: Tree, [key = "", ...rest]: PropertyKey[]): void {
  const value = tree[key];
  if (isTree(value) && rest.length > 0) remove(value, rest);
  else if (Array.isArray(value) && typeof rest[0] === "number") value.splice(rest[0], 1);
  else delete tree[key];
}

/** What is valid in one source of settings. Each setting that is not is named. */
function validPart(layer: unknown, schema: z.ZodType, source: string, problems: string[]): Tree {
  if (layer === undefined || layer === null) return {};
  if (!isTree(layer)) {
    problems.push(`${source}: the settings must be a JSON object`);
    return {};
  }
  const tree = structuredClone(layer);
  for (let issue = schema.safeParse(tree).error?.issues[0]; issue; issue = schema.safeParse(tree).error?.issues[0]) {
    const unknown = issue.code === "unrecognized_keys" ? issue.keys.slice(0, 1) : [];
    const refused = schema === repositorySchema ? "not allowed in a repository's own settings" : "not a known setting";
    const path = [...issue.path, ...unknown];
    problems.push(`${source}: "${z.core.toDotPath(path)}": ${unknown.length > 0 ? refused : issue.message}`);
    remove(tree, path);
  }
  return tree;
}

function overlay(base: Tree, over: Tree): Tree {
  const merged = Object.entries(over).map(([key, value]) => {
    const under = base[key];
    return [key, isTree(value) && isTree(under) ? overlay(under, value) : value];
  });
  return { ...base, ...Object.fromEntries(merged) };
}

/** Settings from a value, such as a scenario's. Throws on a bad one. */
export function settingsFrom(value: unknown, source: string): Settings {
  const problems: string[] = [];
  const valid = validPart(value, settingsSchema, source, problems);
  if (problems.length > 0) throw new Error(problems.join("\n"));
  return settingsSchema.parse(valid);
}

/** The user's settings, overridden by the host's plugin options, with what the repository at `root` declares. */
export function loadSettings(env: Env, root?: string, options?: unknown): LoadedSettings {
  const problems: string[] = [];
  const fromFile = (path: string, schema: z.ZodType): Tree =>
    validPart(readLayer(path, problems), schema, path, problems);
  const user = fromFile(settingsPath(env), settingsSchema);
  const given = overlay(user, validPart(options, settingsSchema, "the plugin's options", problems));
  const settings: Settings = isEmpty(given) ? structuredClone(DEFAULTS) : settingsSchema.parse(given);
  const declared = root ? fromFile(join(root, ".hardwon", "config.json"), repositorySchema) : {};
  const repository = isEmpty(declared) ? undefined : repositorySchema.parse(declared);
  const skillPaths = settings.skillPaths.map((path) =>
    path.startsWith("~/") ? join(userHome(env), path.slice(2)) : path,
  );
  return {
    settings: {
      ...settings,
      skillPaths,
      repositoryVerifier: repository?.improve.verifier,
      gates: [...settings.gates, ...(repository?.gates ?? [])],
    },
    problems,
  };
}
