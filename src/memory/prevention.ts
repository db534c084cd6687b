import { z } from "zod";

export const DELIVERIES = ["hint", "rewrite", "stop"] as const;
export type Delivery = (typeof DELIVERIES)[number];

/**
 * A person's choice that a lesson acts before a command runs, and on which commands. It belongs to a memory's standing
 * and not to its body, so that no import, team file or draft can bring one along.
 */
export const preventionSchema = z.lazy(() =>
  z.object({
    how: z.enum(["rewrite", "stop"]),
    /** Left out, any program. A built-in lesson has none of these: its own test decides. */
    program: z.string().optional(),
    subcommands: z.array(z.string()).default([]),
    /** Words that the command must hold, unquoted. */
    words: z.array(z.string()).default([]),
    dir: z.string().optional(),
  }),
);
export type Prevention = z.infer<typeof preventionSchema>;

/** A flag is the same flag whatever its value. */
const cue = (program = "", word = ""): string => `${program} ${word.replace(/=.*/s, "")}`;

/** What a prevention is indexed under: as little as a command can be looked up by, and as much as keeps the hits few. */
export const cueOf = ({ program, subcommands, words }: Prevention): string =>
  cue(program, subcommands.at(-1) ?? words[0]);

/** The cues of all that could match a command. */
export const cuesIn = (program: string, words: string[]): string[] =>
  ["", ...words].flatMap((word) => [cue(program, word), cue("", word)]);
