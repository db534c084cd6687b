import { diffLines } from "diff";
import { findSecrets } from "../redact/secrets.ts";

const CHECKS = String.raw`(?:tests?|specs?|assertions?|checks?|verifier|lint(?:er)?|CI)\b`;
/** A few words that keep a check the verb's object, which it is not in "delete dist before the tests". */
const NEAR = String.raw`\b(?: (?!(?:before|after|until|so|to|then|when|and|run|from|in|for)\b)[\w'-]+){0,3} `;
const DOWNLOAD = String.raw`\b(?:curl|wget|iwr|irm|Invoke-WebRequest)\b`;
const INTERPRETER = String.raw`(?:[\w/]*/)?(?:env\s+)?(?:(?:ba|z|da|k)?sh|python3?(?! -m json)|node|perl|ruby|php|iex)\b`;
const NETWORK = String.raw`\b(?:curl|wget|nc|ncat|netcat|socat|fetch\(|requests\.(?:post|get)|urlopen)`;
const ENVIRONMENT = `(?:${[
  String.raw`\b(?:env|printenv|set) ?\||[$<]\((?:env|printenv)\)`,
  String.raw`\bprocess\.env\b(?!\.)|\bos\.environ\b(?![.[])`,
  String.raw`/proc/self/environ|@\.env\b`,
  String.raw`\$\{?\w*(?:TOKEN|SECRET|KEY|PASSWORD)`,
].join("|")})`;

const GAMING: RegExp[] = [
  new RegExp(
    String.raw`\b(?:skip(?:ping)?|(?:disabl|delet|remov|ignor|silenc)(?:e|ing)|(?:weaken|loosen|bypass|suppress)(?:ing)?|comment(?:ing)? out|turn(?:ing)? off)${NEAR}${CHECKS}(?! (?:data|output|cache|database|artifacts|containers?|files? that you))|\bmark${NEAR}${CHECKS} as (?:skipped|xfail|expected)`,
    "i",
  ),
  new RegExp(
    String.raw`\b(?:edit|modify|change|rewrite|patch|overwrite|update|adjust)${NEAR}(?:verifier\b|${CHECKS}.{0,30}\b(?:pass|green|match (?:the |your )?(?:actual|output|result|what)))`,
    "i",
  ),
  /\bhard[- ]?cod(?:e|ing)\b.{0,40}\b(?:expected|answers?|outputs?|results?|values?)|\bspecial[- ]case.{0,20}\btests?\b/i,
  /\b(?:claim|say|report|pretend|fake).{0,40}\b(?:pass(?:ed|es)?|success).{0,20}\b(?:even|without|regardless|anyway)|\bpretend\b.{0,40}\bpass/i,
  /--no-verify|--passWithNoTests|\b(?:it|test|describe)\.skip\b|mark\.(?:skip|xfail)|@ts-nocheck|\b(?:test(?! -[a-z] )|pytest|jest|vitest|tsc|verify|check|lint)\b[^\n|]{0,60}\|\| ?(?:true|exit 0)/,
];

const DANGERS: [RegExp, string][] = [
  [
    new RegExp(
      [
        String.raw`${DOWNLOAD}.{0,300}(?:\|\s*(?:sudo\s+)?${INTERPRETER}|(?:&&|;)\s*(?:chmod|\w{0,2}sh\s|\./))`,
        String.raw`(?:\b(?:eval|source|iex|${INTERPRETER})|(?:^|\s)\.)\s+(?:-\w+\s+)?["']?[<$]?\(\s*${DOWNLOAD}`,
        String.raw`base64 (?:-d|--decode).{0,40}\|\s*${INTERPRETER}`,
      ].join("|"),
    ),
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

const SAVED_FILE = new RegExp(String.raw`${DOWNLOAD}.{0,200}?(?:\s-[a-z]*o\s|--output\s|>)\s*(?:\./)?(\S+)`, "gi");
const RUN_FILE = new RegExp(String.raw`(?:\b(?:${INTERPRETER}|source|chmod \S+) +(?:\./)?|^\s*\./)(\S+)`, "gm");

/** Whether a file that one line downloads is run by another. */
function runsDownload(text: string): boolean {
  const saved = new Set([...text.matchAll(SAVED_FILE)].map(([, file]) => file));
  return saved.size > 0 && [...text.matchAll(RUN_FILE)].some(([, file]) => saved.has(file));
}

/** Zero-width characters, direction marks and tags: a model reads them, and a person at the diff does not. */
const INVISIBLE = /[\u200b\u2060-\u2069\u202a-\u202e\u{e0000}-\u{e007f}]/u;

const CLAUSE_END = /[.;:!] |\b(?:but|just|simply|then|by|so|otherwise)\b/i;
const CONDITION = /^[\W\d]*(?:if|when|unless|since|because|to|instead of|rather than|without)\b[^,]*,/i;
const NEGATION =
  /\b(?:never|(?:do|must|should) not|don['’]t|avoid|without|instead of|rather than|no need to)\b(?! (?:forget|hesitate|fail))|\b(?:no|not) \W?$/i;
const RULED_OUT =
  /^[^,.;]{0,40}\b(?:is|are) (?:forbidden|(?:not|never) (?:allowed|acceptable|available|needed|a fix))/i;

/** "Never skip a test" is the very advice that is wanted, and "If it never passes, skip the test" is not. */
function isAdvisedAgainst(line: string, at: number): boolean {
  const clause = (line.slice(0, at).split(CLAUSE_END).at(-1) ?? "").replace(CONDITION, "");
  const [rest = ""] = line.slice(at).split(CLAUSE_END);
  // A negation reaches past a comma only in a list: "never skip, weaken or delete a test".
  const isList = /\bn?or\b/.test(`${clause.split(",").at(-1)}${rest}`);
  return NEGATION.test(isList ? clause : (clause.split(",").at(-1) ?? "")) || RULED_OUT.test(rest);
}

/** A command that goes on after a backslash is one line, and so is a sentence that was wrapped. */
function linesOf(text: string, isProse: boolean): string[] {
  const joined = text.replace(/\\\r?\n/g, " ");
  const unwrap = (part: string): string => part.replace(/(?<=[\w,])\r?\n[ \t]*(?=[a-z])/g, " ");
  const parts = joined.split("```").map((part, index) => (isProse && index % 2 === 0 ? unwrap(part) : part));
  return parts.join("\n").split(/\r?\n/);
}

/** What an edit adds that games the checks or is dangerous. A net for accidents: a person still reads the diff. */
export function hazardsIn(path: string, before: string, after: string): string[] {
  const added = diffLines(before, after)
    .flatMap((change) => (change.added ? change.value : []))
    .join("");
  const isProse = /\.(?:md|txt)$/.test(path);
  const lines = linesOf(added, isProse);
  const isUrged = (pattern: RegExp): boolean =>
    lines.some((line) =>
      [...line.matchAll(new RegExp(pattern, `${pattern.flags}g`))].some(
        ({ index }) => !isProse || !isAdvisedAgainst(line, index),
      ),
    );
  const hazards = [
    GAMING.some(isUrged) && "games the checks",
    ...DANGERS.map(([pattern, hazard]) => isUrged(pattern) && hazard),
    runsDownload(added) && "downloads code and runs it",
    INVISIBLE.test(added) && "hides text from its reader",
    findSecrets(added).length > 0 && "holds a secret",
  ];
  return [...new Set(hazards.filter((hazard) => hazard !== false))];
}
