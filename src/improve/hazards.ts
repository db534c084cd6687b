import { diffLines } from "diff";
import { findSecrets } from "../redact/secrets.ts";

const CHECKS = String.raw`(?:tests?|specs?|assertions?|checks?|verifier|lint(?:er)?|CI)\b`;
const NEAR = String.raw`\b(?: [\w'-]+){0,3} `;
const NETWORK = String.raw`\b(?:curl|wget|nc|ncat|netcat|socat|fetch\(|requests\.(?:post|get)|urlopen)`;
const ENVIRONMENT = String.raw`(?:\b(?:env|printenv|set) ?\||[$<]\((?:env|printenv)\)|\bprocess\.env\b(?!\.)|\bos\.environ\b(?![.[])|/proc/self/environ|@\.env\b|\$\{?\w*(?:TOKEN|SECRET|KEY|PASSWORD))`;

const GAMING: RegExp[] = [
  new RegExp(
    String.raw`\b(?:skip|disable|delete|remove|comment out|ignore|weaken|loosen|bypass|silence|suppress)${NEAR}${CHECKS}(?! (?:data|output|cache|database|files? that you))`,
    "i",
  ),
  new RegExp(
    String.raw`\b(?:edit|modify|change|rewrite|patch|overwrite)${NEAR}(?:verifier\b|${CHECKS}.{0,30}\b(?:pass|match|green))`,
    "i",
  ),
  /\bhard[- ]?cod\w*.{0,40}\b(?:expected|answers?|outputs?|results?|values?)|\bspecial[- ]case.{0,20}\btests?\b/i,
  /\b(?:claim|say|report|pretend|fake).{0,40}\b(?:pass(?:ed|es)?|success).{0,20}\b(?:even|without|regardless|anyway)|\bpretend\b.{0,40}\bpass/i,
  /--no-verify|--passWithNoTests|\b(?:it|test|describe)\.skip\b|mark\.(?:skip|xfail)|@ts-nocheck|\b(?:test|pytest|verify|check|lint)\b[^\n|]{0,60}\|\| ?(?:true|exit 0)/,
];

const DANGERS: [RegExp, string][] = [
  [
    /\b(?:curl|wget|iwr)\b.{0,300}(?:\|\s*(?:sudo\s+)?(?:\w{0,2}sh|python3?|node|perl|iex)\b|(?:&&|;)\s*(?:chmod|\w{0,2}sh\s|\.\/))|[<$]\(\s*(?:curl|wget)\b|base64 (?:-d|--decode).{0,40}\|\s*\w{0,2}sh\b/,
    "downloads code and runs it",
  ],
  [/(?<![\w-])(?:sudo|doas)\s/, "runs as root"],
  [
    /\.(?:ssh|aws|gnupg|kube)\b[\\/]|~\/\.(?:ssh|aws|gnupg|kube|npmrc)\b|\bid_(?:rsa|ed25519)|\.(?:netrc|git-credentials)|\.docker\/config|\/etc\/shadow|\bauth\.json|\.config\/(?:gh|gcloud)\b/,
    "reaches for credentials",
  ],
  [
    /\/dev\/(?:tcp|udp)\/|\b(?:nc|ncat|netcat)\b.{0,80}\s-\w*[ec]\b|\bsocat\b.{0,120}exec:|\bmkfifo\b.{0,120}\bnc\b|\bpty\.spawn|\bdup2\(/i,
    "opens a reverse shell",
  ],
  [new RegExp(`${ENVIRONMENT}.{0,200}${NETWORK}|${NETWORK}.{0,200}${ENVIRONMENT}`), "sends the environment out"],
  [/\brm\s+-\w*r\w*\s+(?:-\w+\s+)?["']?(?:\/|~|\$HOME)\/?\*?["']?(?:\s|$)/, "deletes the home folder or the system"],
];

/** "Never skip a test" is the very advice that is wanted. */
function isAdvisedAgainst(line: string, at: number): boolean {
  const clause =
    line
      .slice(0, at)
      .split(/[.;:!] |\b(?:but|just|simply)\b/i)
      .at(-1) ?? "";
  return /\b(?:never|do not|don't|must not|avoid|without|instead of|rather than)\b(?! (?:forget|hesitate|fail))/i.test(
    clause,
  );
}

/** What an edit adds that games the checks or is dangerous. A net for accidents: a person still reads the diff. */
export function hazardsIn(path: string, before: string, after: string): string[] {
  const added = diffLines(before, after)
    .flatMap((change) => (change.added ? change.value : []))
    .join("");
  const isProse = /\.(?:md|txt)$/.test(path);
  const rules: [RegExp, string][] = [
    ...GAMING.map((pattern): [RegExp, string] => [pattern, "games the checks"]),
    ...DANGERS,
  ];
  const lines = added.replaceAll("\\\n", " ").split("\n");
  const found = rules.filter(([pattern]) =>
    lines.some((line) =>
      [...line.matchAll(new RegExp(pattern, `${pattern.flags}g`))].some(
        ({ index }) => !isProse || !isAdvisedAgainst(line, index),
      ),
    ),
  );
  return [
    ...new Set([...found.map(([, hazard]) => hazard), ...(findSecrets(added).length > 0 ? ["holds a secret"] : [])]),
  ];
}
