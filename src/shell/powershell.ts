export const isPowerShellProgram = (path: string): boolean => /(?:^|[\\/])(?:pwsh|powershell)(?:\.exe)?$/i.test(path);

/** The call operator, a block's keyword and its braces. */
const STRUCTURE =
  /(?<=^|[;{\n]|&&|\|\|) {0,40}& |\b(?:if|elseif|while|foreach) ?(?=\()|\b(?:else|try|catch|finally|do)(?= ?\{)|(?<![@$])\{|\}(?= ?(?:$|[;|}\n]|else|catch|finally))/gi;

/** A PowerShell line with its commands set out so that Bash's grammar finds them. What was in quotes still is. Never to be run. */
export const plainCommands = (line: string): string => line.replace(/`\r?\n/g, " ").replace(STRUCTURE, "\n");

const FRAMED_ERROR = /^(\S+): *\r?\nLine \|\r?\n *\d+ \|.*\r?\n +\| +~+ *((?:\r?\n +\| .*)+)/gm;

/** PowerShell 7 frames an error if its script has several lines, as it has with a host's preamble. This gives its one-line form. */
export const unframed = (output: string): string =>
  output.replace(FRAMED_ERROR, (_, name: string, message: string) => `${name}:${message.replace(/\r?\n +\|/g, "")}`);

/** Code in a lesson's text that only a POSIX shell runs. */
const POSIX_ONLY = /^(?:[A-Z_][A-Z\d_]*=\S|(?:export|unset|source) \S)|(?:&&|;) (?:export|source) |<<|> ?\/dev\/null/;

export const advisesBash = (say: string): boolean =>
  !/powershell|pwsh|\$env:/i.test(say) && say.split("`").some((part, at) => at % 2 === 1 && POSIX_ONLY.test(part));
