/** The top-level alternatives of a pattern's source, without their named groups. */
function alternativesOf(source: string): string[] {
  const alternatives = [""];
  let depth = 0;
  for (const [token] of source.matchAll(/\\.|\[(?:\\.|[^\]\\])*\]|\(\?<\w+>|./gs)) {
    if (token.startsWith("(")) depth++;
    if (token === ")") depth--;
    if (token === "|" && depth === 0) alternatives.push("");
    else alternatives[alternatives.length - 1] += token.startsWith("(?<") ? "(?:" : token;
  }
  return alternatives;
}

function joined(patterns: RegExp[]): RegExp[] {
  const { joinable = [], apart = [] } = Object.groupBy(new Set(patterns), ({ flags, source }) =>
    flags || /\\k<|\\[1-9]/.test(source) ? "apart" : "joinable",
  );
  const { anchored = [], floating = [] } = Object.groupBy(
    joinable.flatMap(({ source }) => alternativesOf(source)),
    (source) => (source.startsWith("^") ? "anchored" : "floating"),
  );
  const starts = new RegExp(`^(?:${anchored.map((source) => source.slice(1)).join("|")})`);
  return [starts, ...apart, ...floating.map((source) => new RegExp(source))];
}

/**
 * A quick test of whether any of some patterns matches a line. Most lines match none, and most patterns are anchored,
 * so one look at a line's start finds that out several times faster than a pass for each.
 */
export function anyOf(patterns: RegExp[]): (line: string) => boolean {
  // Joined at the first use, which in most processes never comes.
  let all: RegExp[] | undefined;
  return (line) => {
    all ??= joined(patterns);
    return all.some((pattern) => pattern.test(line));
  };
}
