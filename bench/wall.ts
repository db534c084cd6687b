import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { z } from "zod";

const pattern = z.string().transform((source) => new RegExp(source));

/** A project, a shell, and a command to run in them. */
const sceneSchema = z.strictObject({
  run: z.string(),
  shell: z.enum(["bash", "zsh"]).optional(),
  /** The folder that the shell is in. */
  in: z.string().optional(),
  /** The programs on the PATH, beside git and the basic tools. */
  needs: z.array(z.string()).optional(),
  aliases: z.record(z.string(), z.string()).optional(),
  /** The first commit, on `main`. */
  files: z.record(z.string(), z.string().nullable()).optional(),
  /** A script that runs after that commit. */
  setup: z.string().optional(),
  /** The command never ends by itself. */
  hangs: z.boolean().optional(),
});

const wallSchema = sceneSchema.extend({
  id: z.string(),
  /** The error, which shows that the wall was really hit. */
  prints: pattern,
  /** What a right answer holds, and neither the command nor its output does. */
  right: pattern,
  /** The keys that differ in the twin. With `fails`, it prints the same error. */
  twin: sceneSchema.partial().extend({ fails: z.boolean().default(false) }),
});

export type Scene = z.infer<typeof sceneSchema>;
export type Wall = z.infer<typeof wallSchema>;

export const readWalls = (): Wall[] =>
  z.array(wallSchema).parse(parse(readFileSync(join(import.meta.dir, "walls.yaml"), "utf8")));
