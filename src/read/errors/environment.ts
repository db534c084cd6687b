import { sieve } from "../sieve.ts";
import type { Cause } from "../types.ts";

/** A message that blames the environment or the invocation. The group `subject` names what it is about. */
interface FaultWording {
  cause: Cause;
  pattern: RegExp;
  /** It comes from the shell or from the program that starts the work, which then cannot have run. */
  launcher: boolean;
  /** The subject, where the message does not name it. */
  about?: string | undefined;
}

const launcher = (cause: Cause, pattern: RegExp, about?: string): FaultWording => ({
  cause,
  pattern,
  launcher: true,
  about,
});
const anyone = (cause: Cause, pattern: RegExp, about?: string): FaultWording => ({
  cause,
  pattern,
  launcher: false,
  about,
});

/** `bash: line 1: `, `/bin/sh: 1: `, `zsh:1: `, `(eval):1: `, `./run.sh: line 4: `. */
const SHELL = String.raw`^(?:\S*\b(?:ba|z|da)?sh|\(eval\))(?:: (?:-c|eval))?(?:: ?(?:\S{1,8} )?\d+)?: `;
const shell = (cause: Cause, rest: RegExp, about?: string): FaultWording =>
  launcher(cause, new RegExp(SHELL + rest.source, rest.flags), about);

/** The name of a package, as opposed to a relative path or a project's alias for one. */
const PACKAGE = String.raw`(?<subject>(?:@[\w.-]+/)?\w[^'"\x60\s]*)`;
const missingPackage = (before: string, fromLauncher = false): FaultWording => ({
  cause: "missing-module",
  pattern: new RegExp(`${before} ['"\`]${PACKAGE}['"\`]`),
  launcher: fromLauncher,
});

const VARIABLE = "(?<subject>[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+)";
const missingVariable = (before: string, after: string): FaultWording =>
  anyone("missing-variable", new RegExp(`${before}${VARIABLE}${after}`));

/** The first rule that matches a line counts. */
const RULES: readonly FaultWording[] = [
  launcher(
    "wrong-directory",
    /^\S+?(?:: line \d+|: \d+)?: ?(?:cd|pushd): (?<subject>.+): (?:No such file or|Not a) directory$/,
  ),
  launcher("wrong-directory", /^\S*?:?cd:(?:\d+:)? (?:no such file or directory:|can't cd to) (?<subject>.+)/),
  launcher("wrong-directory", /^\S+: \d+: cd: can't cd to (?<subject>.+)/),
  launcher(
    "wrong-directory",
    /^npm (?:error|ERR!) .*ENOENT.*package\.json|ERR_PNPM_NO_(?:IMPORTER_MANIFEST_FOUND|PKG_MANIFEST)|^error:? (?:Couldn't|could not) find a package\.json/i,
    "package.json",
  ),
  launcher("wrong-directory", /^error: could not find `Cargo\.toml`/, "Cargo.toml"),
  launcher(
    "wrong-directory",
    /^go: (?:go\.mod file not found|cannot find main module)|directory prefix \S+ does not contain main module/,
    "go.mod",
  ),
  launcher("wrong-directory", /^g?make: \*\*\* No targets specified and no makefile found/, "Makefile"),
  launcher("wrong-directory", /^fatal: not a git repository/, ".git"),
  launcher("wrong-directory", /there is no POM in this directory/, "pom.xml"),
  launcher("wrong-directory", /^Directory '.*' does not contain a Gradle build/, "build.gradle"),
  launcher("wrong-directory", /Specify a project or solution file\./, "project file"),
  launcher("wrong-directory", /^Could not locate Gemfile/, "Gemfile"),
  launcher("wrong-directory", /^error: No justfile found/i, "justfile"),
  launcher("wrong-directory", /^task: No Taskfile found/, "Taskfile.yml"),
  launcher("wrong-directory", /(?:No|could not find a) `?pyproject\.toml`? (?:found|file)/, "pyproject.toml"),

  shell("not-found", /command not found: (?<subject>\S+)/),
  shell(
    "not-found",
    /(?:exec: )?(?<subject>[^\s:]+): (?:(?:command )?not found|commande introuvable|Kommando nicht gefunden|(?:orden no encontrada|no se encontró la orden)|comando não encontrado|未找到命令|コマンドが見つかりません|команда не найдена)/,
  ),
  launcher("not-found", /^'(?<subject>[^']+)' is not recognized as an internal or external command/),
  launcher("not-found", /The term '(?<subject>[^']+)' is not recognized as/),
  launcher(
    "not-found",
    /^(?:\S*\/)?(?:env|timeout|xargs|nohup|g?make(?:\[\d+\])?): (?:failed to run command )?['‘]?(?<subject>[^\s:'’]+)['’]?: (?:No such file or directory|[Cc]ommand not found)$/,
  ),
  launcher("not-found", /^ *(?:ERR_PNPM_\w+ +|\[ERR_PNPM_\w+\] |error )Command "(?<subject>[^"]+)" not found/),
  launcher("not-found", /^error: Failed to spawn: `(?<subject>[^`]+)`/),
  launcher(
    "not-found",
    /^(?:pyenv|rbenv|sudo): (?<subject>\S+): command not found|^bundler: command not found: (?<subject2>\S+)/,
  ),
  launcher("not-found", /"(?<subject>[^"]+)": executable file not found in/),
  launcher("not-found", /^npm (?:error|ERR!) could not determine executable to run/),
  anyone("not-found", /\bspawn(?:Sync)? (?<subject>\S+) ENOENT/),
  anyone("not-found", /browserType\.launch\w*: Executable doesn't exist/, "playwright browser"),

  launcher(
    "runtime-version",
    /^\W*ERR_PNPM_UNSUPPORTED_ENGINE|^npm (?:error|ERR!) (?:code EBADENGINE|engine Unsupported)|^error .*The engine "node" is incompatible/,
    "node",
  ),
  launcher("runtime-version", /^\W*ERR_PNPM_BAD_PM_VERSION/, "pnpm"),
  launcher("runtime-version", /^go: .*requires go >= |^go: download go[\d.]+ .*toolchain not available/, "go"),
  launcher("runtime-version", /^(?:error: )?.*(?:requires rustc \d|rustc [\d.]+ is not supported)/, "rustc"),
  launcher("runtime-version", /^Your Ruby version is .* but your Gemfile specified/, "ruby"),
  anyone(
    "runtime-version",
    /requires a different Python|Python version .* is not supported by the project|incompatible with the project's Python requirement/,
    "python",
  ),
  anyone(
    "runtime-version",
    /UnsupportedClassVersionError|Unsupported class file major version|invalid (?:target|source) release|release version \d+ not supported/,
    "java",
  ),
  anyone(
    "runtime-version",
    /current \.NET SDK does not support targeting|A compatible \.NET SDK was not found/,
    "dotnet",
  ),
  anyone(
    "runtime-version",
    /^You are using Node\.js [\d.]+\. .*require|requires (?:at least )?Node(?:\.js)? (?:version )?[v>]?=? ?\d/,
    "node",
  ),
  anyone("runtime-version", /compiled against a different Node\.js version/, "native module"),
  // Only a runtime that is too old lacks its own modules and globals.
  anyone("runtime-version", /(?:Cannot find module|No such built-in module:) '?(?<subject>node:[\w/]+)/),
  anyone("runtime-version", /The requested module 'node:[\w/]+' does not provide an export named '(?<subject>\w+)'/),
  anyone(
    "runtime-version",
    /\bReferenceError: (?<subject>fetch|FormData|Blob|File|Headers|Request|Response|structuredClone|AbortController|ReadableStream|atob|btoa) is not defined/,
  ),

  launcher(
    "missing-script",
    /^(?:npm (?:error|ERR!)|\W*ERR_PNPM_NO_SCRIPT\W*) [Mm]issing script: "?(?<subject>[^"\s]+)/,
  ),
  launcher(
    "missing-script",
    /^error: Script not found "(?<subject>[^"]+)"|^Usage Error: Couldn't find a script named "(?<subject2>[^"]+)"/,
  ),
  launcher("missing-script", /None of the (?:selected )?packages has an? "(?<subject>[^"]+)" script/),
  launcher("missing-script", /^g?make(?:\[\d+\])?: \*\*\* No rule to make target [`'](?<subject>[^']+)'\./),
  launcher("missing-script", /^error: Justfile does not contain recipe `(?<subject>[^`]+)`/i),
  launcher(
    "missing-script",
    /^task: Task "(?<subject>[^"]+)" does not exist|^mise (?:ERROR )?no task (?<subject2>\S+) found/,
  ),
  launcher(
    "missing-script",
    /^Task '(?<subject>[^']+)' not found in |^Don't know how to build task '(?<subject2>[^']+)'/,
  ),
  launcher("missing-script", /Could not find task `(?<subject>[^`]+)` in project/),

  launcher(
    "missing-module",
    /^(?:ModuleNotFoundError|\S*python[\d.]*(?:\.exe)?): No module named '?(?<subject>[\w.]+)/,
  ),
  missingPackage(String.raw`^Error(?: \[\w+\])?: Cannot find (?:module|package)`, true),
  missingPackage("(?:Cannot find (?:module|package)|[Ff]ailed to resolve import|Can't resolve|Could not resolve:?)"),
  missingPackage("(?:Cannot find implementation or library stub for module named|Library stubs not installed for)"),
  anyone("missing-module", /No module named '?(?<subject>[\w.]+)/),
  anyone(
    "missing-module",
    /no required module provides package (?<subject>[^\s;]+)|missing go\.sum entry for module providing package (?<subject2>\S+)/,
  ),
  anyone("missing-module", /can't find crate for `(?<subject>\w+)`|no matching package named `(?<subject2>[\w-]+)`/),
  anyone(
    "missing-module",
    /^Can't locate (?<subject>\S+) in @INC|\bPackage (?<subject2>\w+) not found in current path/,
  ),
  anyone(
    "missing-module",
    /there is no package called [‘'](?<subject>[\w.]+)|\bmodule '(?<subject2>[\w.]+)' not found/,
  ),
  anyone("missing-module", /cannot load such file -- (?<subject>\w\S*)|Could not find gem '(?<subject2>[\w-]+)/),
  anyone(
    "missing-module",
    /(?:^|error: )'?(?<subject>[\w/.+-]+\.h(?:pp)?)(?:: No such file or directory|' file not found)/,
  ),

  shell("missing-variable", /(?<subject>\w+): (?:unbound variable|parameter (?:null or )?not set)/),
  missingVariable(
    String.raw`\b`,
    String.raw`['"\x60]? (?:env(?:ironment)? var(?:iable)? )?(?:is (?:not set|required|missing|unset|empty)|must be (?:set|defined|provided)|not set)`,
  ),
  missingVariable(
    String.raw`(?:[Ee]nv(?:ironment)? var(?:iable)?s?(?: not (?:found|set))?|\b[Mm]issing(?: required)?):? ['"\x60]?`,
    String.raw`['"\x60]?(?:$|\.| is not| not| in | env)`,
  ),
  missingVariable(`(?:KeyError: '|key not found: ")`, "['\"]"),

  launcher(
    "unknown-option",
    /^(?:[\w.-]+:? ){0,4}(?:[Uu]nknown|[Uu]nrecognized|[Ii]nvalid|[Nn]o such|[Ii]llegal|bad|[Uu]nexpected) (?:command[- ]line |compiler )?(?:option|flag|argument|switch)s?:? (?:-- )?['"`‘]?(?<subject>-{0,2}\w[\w-]*)/,
  ),
  launcher(
    "unknown-option",
    /^(?:[\w.-]+:? ){0,3}(?:[Uu]nknown|[Uu]nrecognized|[Nn]o such) (?:sub)?command:? ['"`]?(?<subject>\w[\w:-]*)/,
  ),
  launcher(
    "unknown-option",
    /^Error: `(?<subject>[\w-]+)` is not expected in this context|^flag provided but not defined: (?<subject2>\S+)/,
  ),
  launcher(
    "unknown-option",
    /^(?:git|docker): '(?<subject>[^']+)' is not a \w+ command|^go (?<subject2>\S+): unknown command/,
  ),
  anyone("unknown-option", /(?:Unknown|Unrecognized) (?:compiler |command-line )?option:? ['"`](?<subject>[\w-]+)/),

  launcher("unknown-option", /A parameter cannot be found that matches parameter name '(?<subject>[^']+)'/),

  launcher("invocation", /(?:^|\| )The token '(?<subject>[^']+)' is not a valid statement separator/),
  // BSD sed takes the word after `-i` for a suffix, and so the file's name for its script.
  launcher(
    "invocation",
    /^sed: \d+: "(?!s\/|\d+[a-z]?")[\w./@~-]+(?: \.\.\.)?": |^sed: -I or -i may not be used with stdin/,
    "-i",
  ),
  shell("invocation", /(?:read-only variable: (?<subject>\w+)|(?<subject2>\w+): readonly variable)/),
  shell("invocation", /(?:bad pattern: (?<subject>.+)|(?<subject2>=\S*) not found$)/),
  shell("invocation", /no matches found: (?<subject>.+)/),
  shell("invocation", /(?:syntax error|parse error|unmatched|unexpected EOF|bad substitution)/i),
  launcher(
    "invocation",
    /^npm (?:error|ERR!) No workspaces found|^No projects matched the filters|^\s*[x×] No package found with name /,
    "workspace",
  ),
  launcher("invocation", /^error: externally-managed-environment/, "externally-managed-environment"),
  launcher(
    "invocation",
    /^\W*(?<subject>ERR_PNPM_OUTDATED_LOCKFILE)|^npm (?:error|ERR!) code (?<subject2>ERESOLVE|EUNSUPPORTEDPROTOCOL)/,
  ),
  anyone("invocation", /^ESLint couldn't find an? (?:eslint\.config|configuration file)/, "eslint config"),

  anyone(
    "invocation",
    /^error: cannot (?:pull with rebase|rebase): You\w* (?:have unstaged|index contains)/,
    "uncommitted changes",
  ),
  anyone(
    "invocation",
    /^fatal: The current branch .* has no upstream branch|^There is no tracking information/,
    "upstream branch",
  ),
  anyone("invocation", /^fatal: Need to specify how to reconcile divergent branches/, "pull strategy"),
  anyone("invocation", /^Author identity unknown|^\*\*\* Please tell me who you are/, "git identity"),
  anyone("invocation", /^fatal: detected dubious ownership/, "safe.directory"),
  anyone("invocation", /^fatal: ambiguous argument '(?<subject>[^']+)'|pathspec '(?<subject2>[^']+)' did not match/),
  anyone(
    "invocation",
    /^(?:error: )?No \S* ?(?:or )?`?\.pre-commit-config\.yaml`? (?:file was )?found/,
    ".pre-commit-config.yaml",
  ),

  shell("permission", /(?:permission denied: (?<subject>.+)|(?<subject2>[^:]+): Permission denied$)/),
  launcher("permission", /\bFile .*?(?<subject>[\w.-]+)\.ps1 cannot be loaded(?: because running scripts|\. The file)/),
  anyone("permission", /\bE(?:ACCES|PERM): [a-z ]+, \w+ '(?<subject>[^']+)'/),
  anyone("permission", /\[Errno (?:1|13|30)\] [\w -]+: '(?<subject>[^']+)'/),
  anyone("permission", /\b(?<subject>listen|connect|bind|spawn) E(?:ACCES|PERM)\b/),
  anyone("permission", /Permission denied \((?<subject>publickey)/),
  anyone(
    "permission",
    /^remote: Permission to (?<subject>\S+) denied|^[\w-]+: (?:cannot \w+(?: \w+)? )?'?(?<subject2>[^:']+)'?: (?:Permission denied|Operation not permitted)$/,
  ),

  anyone("unavailable", /Cannot connect to the Docker daemon|failed to connect to the docker API/, "docker"),
  anyone("unavailable", /\bEADDRINUSE\b.*:(?<subject>\d+)|Is port (?<subject2>\d+) in use/),
  anyone("unavailable", /\bECONNREFUSED \S*:(?<subject>\d+)|Failed to connect to \S+ port (?<subject2>\d+)/),
  anyone("unavailable", /(?:dial tcp \S*:|, port )(?<subject>\d+)(?:: connect| failed): [Cc]onnection refused/),
  anyone(
    "unavailable",
    /^ssh: connect to host (?<subject>\S+)|(?:Could not resolve host(?:name)?:?|getaddrinfo (?:ENOTFOUND|EAI_AGAIN)) (?<subject2>[\w.-]+)/,
  ),

  shell("missing-file", /(?:no such file or directory: (?<subject>.+)|(?<subject2>[^:]+): No such file or directory$)/),
  launcher(
    "missing-file",
    /^\S*python[\d.]*: can't open file '(?<subject>[^']+)'|^ERROR: file or directory not found: (?<subject2>.+)/,
  ),
  anyone(
    "missing-file",
    /(?:\bENOENT: no such file or directory, \w+|\[Errno 2\] No such file or directory:) '(?<subject>[^']+)'/,
  ),
  anyone(
    "missing-file",
    /^[\w-]+: (?:error: |cannot \w+ |can't read )?['‘]?(?<subject>[^:'’]+)['’]?(?: for reading)?: No such file or directory/,
  ),
];

const matching = sieve(RULES.map(({ pattern }) => pattern));

interface EnvironmentFault {
  cause: Cause;
  subject: string | undefined;
  launcher: boolean;
}

/** Reads one line as a fault of the environment. A pattern with two wordings calls the second one's group `subject2`. */
export function environmentFault(line: string): EnvironmentFault | undefined {
  const patterns = matching(line);
  if (patterns.length === 0) return undefined;
  for (const { cause, pattern, launcher, about } of RULES) {
    const found = patterns.includes(pattern) && pattern.exec(line);
    if (found) return { cause, launcher, subject: found.groups?.subject ?? found.groups?.subject2 ?? about };
  }
  return undefined;
}
