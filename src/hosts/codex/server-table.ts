import { isDeepStrictEqual } from "node:util";
import { parse, stringify, TomlError } from "smol-toml";
import { z } from "zod";
import { launch, SERVER_NAME } from "../hooks/launch.ts";
import { untouched } from "../setup/config-file.ts";

const TABLE = `mcp_servers.${SERVER_NAME}`;
/** Codex gives a server only a few of its variables, and these. */
const VARIABLES = ["CODEX_HOME", "HARDWON_HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"];
/** Our table, or one below it, up to its last line that is no comment, with the empty line in front of it. */
const TABLES = new RegExp(
  String.raw`(?:\r?\n){0,2}^[ \t]*\[mcp_servers\.${SERVER_NAME}[.\]].*(?:(?:\r?\n[ \t]*(?:#.*)?)*\r?\n[ \t]*(?:[^\s#\[].*))*`,
  "gm",
);
const OUR_KEYS =
  /^(?:command[ \t]*=[ \t]*(?:"(?:[^"\\]|\\.)*"|'[^']*')|args[ \t]*=[ \t]*\[(?:"(?:[^"\\]|\\.)*"|[^\]"])*\])/gm;

const serverSchema = z.looseObject({ command: z.string().catch(""), args: z.array(z.string()).catch([]) });
const configSchema = z.looseObject({ mcp_servers: z.record(z.string(), z.unknown()).catch({}) });
type Server = z.infer<typeof serverSchema>;

const line = (key: string, value: unknown): string => stringify({ [key]: value }).trim();

/** The server, and all else in the config. An error does not quote the line, which may hold a key. */
function split(path: string, text: string): { server: Server | undefined; rest: object } {
  try {
    const { mcp_servers, ...rest } = configSchema.parse(parse(text.replace(/^\ufeff/, ""), { integersAsBigInt: true }));
    const { [SERVER_NAME]: server, ...others } = mcp_servers;
    return { server: serverSchema.safeParse(server).data, rest: { ...rest, others } };
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw untouched(`${path}: line ${error.line} is not valid TOML`);
  }
}

export const serverIn = (path: string, text: string): Server | undefined => split(path, text).server;

function startsThisCopy(server: Server | undefined): boolean {
  return isDeepStrictEqual({ command: server?.command, args: server?.args }, launch("codex", "serve"));
}

/** TOML has many ways to write a table, and the edits know one. So each is read back, and must have changed nothing else. */
function checked(
  path: string,
  before: string,
  after: string,
  isRight: (server: Server | undefined) => boolean,
): string {
  const { rest } = split(path, before);
  try {
    const edited = split(path, after);
    if (isRight(edited.server) && isDeepStrictEqual(edited.rest, rest)) return after;
  } catch {
    // The edit does not fit the file.
  }
  throw untouched(`${path} has "mcp_servers" in a form other than tables such as [${TABLE}]`);
}

/** Adds the table, or points it at this copy and keeps what the user has added to it. */
export function withServer(path: string, text: string): string {
  const server = serverIn(path, text);
  if (startsThisCopy(server)) return text;
  const { command, args } = launch("codex", "serve");
  const lines = [`[${TABLE}]`, line("command", command), line("args", args), line("env_vars", VARIABLES)];
  const eol = text.includes("\r\n") ? "\r\n" : "\n";
  const mended = (table: string): string =>
    table.replace(OUR_KEYS, (old) => (old.startsWith("args") ? line("args", args) : line("command", command)));
  const added = text ? text.replace(/(?:\r?\n)?$/, (end) => eol + eol + lines.join(eol) + end) : lines.join(eol) + eol;
  return checked(path, text, server ? text.replace(TABLES, mended) : added, startsThisCopy);
}

export function withoutServer(path: string, text: string): string {
  if (!serverIn(path, text)) return text;
  const rest = text.replace(TABLES, "");
  return checked(path, text, text.startsWith(`[${TABLE}]`) ? rest.trimStart() : rest, (server) => !server);
}
