import { posix } from "node:path";
import { z } from "zod";
import { assemble } from "../prompt/budget.ts";
import { redact } from "../redact/secrets.ts";
import type { ImproveBudgets } from "../runtime/improve-settings.ts";
import { parseSkill } from "../skills/front-matter.ts";
import { parseJson } from "../store/files.ts";
import { Refusal } from "../store/refusal.ts";
import { hazardsIn } from "./hazards.ts";
import { changedPaths, type Surface, type SurfaceRules } from "./surface.ts";

const MAX_EDITS = 20;
const MAX_FILE = 64 * 1024;

const invalid = (problem: string): Refusal => new Refusal("invalid", problem);

/** The JSON object in a model's answer, bare or fenced, with or without words around it. */
export function parseAnswer<T>(answer: string, schema: z.ZodType<T>): T {
  const starts = [...answer.matchAll(/\{\s*"/g)].slice(0, 20).map(({ index }) => index);
  const ends = [...answer.matchAll(/\}/g)]
    .slice(-20)
    .map(({ index }) => index + 1)
    .reverse();
  const values = starts.flatMap((start) => ends.flatMap((end) => parseJson(answer.slice(start, end)) ?? []));
  if (values.length === 0) throw invalid("the answer holds no JSON object");
  const results = values.map((value) => schema.safeParse(value));
  const valid = results.find((result) => result.success);
  if (valid) return valid.data;
  throw invalid(z.prettifyError(results[0]?.error ?? new z.ZodError([])).replace(/\s+/g, " "));
}

const path = z.string().min(1).max(300);
const text = z.string().max(MAX_FILE);
const editsSchema = z.object({
  edits: z
    .array(
      z.union(
        [
          z.strictObject({ path, content: text }),
          z.strictObject({ path, append: text }),
          z.strictObject({ path, delete: z.literal(true) }),
        ],
        "an edit needs a path and exactly one of content, append and delete",
      ),
    )
    .max(MAX_EDITS),
  notes: z.string().default(""),
});

interface Edited {
  surface: Surface;
  notes: string;
  warnings: string[];
}

interface EditRules {
  root: string;
  rules: SurfaceRules;
  budgets: ImproveBudgets;
}

const INSTRUCTIONS = /^(?:AGENTS(?:\.override)?|(?:\.claude\/)?CLAUDE)\.md$/;

export function checkAgentsFile(surface: Surface, { agents }: ImproveBudgets): void {
  for (const [path, text] of Object.entries(surface))
    if (INSTRUCTIONS.test(path)) assemble([{ text }], { what: `file ${path}`, limit: agents });
}

function skillWarnings(path: string, content: string, { skillDescription, skillBody }: ImproveBudgets): string[] {
  const skill = parseSkill(content);
  if (typeof skill === "string") throw invalid(`${path} is not a valid skill: ${skill}`);
  if (skill.name !== posix.basename(posix.dirname(path)))
    throw invalid(`the name in ${path} must be that of its folder`);
  const over = (part: "description" | "body", limit: number): string[] =>
    skill[part].length > limit ? [`the ${part} of ${path} has ${skill[part].length} characters, over ${limit}`] : [];
  return [...over("description", skillDescription), ...over("body", skillBody)];
}

/** The surface that an editor's answer makes. Throws what the editor is told if the answer is not valid. */
export function applyAnswer(answer: string, base: Surface, { root, rules, budgets }: EditRules): Edited {
  const { edits, notes } = parseAnswer(answer, editsSchema);
  assemble([{ text: notes }], { what: "notes field", limit: budgets.notes });
  const surface = { ...base };
  for (const edit of edits) {
    const path = edit.path.replace(/^\.\//, "");
    const problem = rules.problemWith(root, path);
    if (problem) throw invalid(problem);
    const old = surface[path] ?? "";
    if ("delete" in edit) delete surface[path];
    else
      surface[path] =
        "content" in edit
          ? edit.content
          : `${old}${old && !old.endsWith("\n") ? "\n" : ""}${edit.append.replace(/\n?$/, "\n")}`;
  }
  checkAgentsFile(surface, budgets);
  const warnings = changedPaths(base, surface).flatMap((path) => {
    const content = surface[path];
    if (content === undefined) return [];
    if (/[\0\p{Cs}]/u.test(content)) throw invalid(`${path} is not text`);
    if (Object.keys(surface).some((other) => other.startsWith(`${path}/`) || path.startsWith(`${other}/`)))
      throw invalid(`${path} would be both a file and a folder`);
    const hazards = hazardsIn(path, base[path] ?? "", content);
    if (hazards.length > 0) throw invalid(`what it adds to ${path} ${hazards.join(", and ")}`);
    return path.endsWith("/SKILL.md") ? skillWarnings(path, content, budgets) : [];
  });
  return { surface, notes: redact(notes), warnings };
}
