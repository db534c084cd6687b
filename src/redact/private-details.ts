import { findSecrets } from "./secrets.ts";
import { joinSpans, replaceSpans, type Span } from "./spans.ts";

/** What is private to one user beyond what any pattern can know. */
export interface PrivateWords {
  /** Names of clients, products and people. */
  terms: string[];
  /** The repository's remotes, as `host/owner/name`. */
  remotes: string[];
}

interface Detail {
  kind: string;
  pattern: RegExp;
  isHarmless?(text: string): boolean;
}

const LABEL = "[a-z0-9](?:[a-z0-9_-]{0,61}[a-z0-9])?";
const PRIVATE_LABEL = "internal|intranet|corp|lan|private|vpn|staging";
const PRIVATE_SUFFIX = String.raw`internal|intranet|intra|corp|lan|local|localdomain|home\.arpa|svc|consul|ts\.net`;
const PUBLIC_SUFFIX = "com|net|org|io|dev|co|app|cloud|tech|ai|eu|uk|de";
const URL_REST = String.raw`(?::\d{1,5})?(?:/[^\s"'\x60<>)\]]{0,2000})?`;
const SCHEME = "(?:[a-z][a-z0-9+]{1,20}://)";
/** Not inside a longer name. A bare dot may come before, as in `*.acme.internal`. */
const START = String.raw`(?<![\w-]|[\w)\]-]\.)`;
const WITH_SECRET = " with a secret";
const isExample = (text: string): boolean =>
  /(?:^|[./@])example\.(?:com|org|net)$|\.(?:example|invalid|test)$/i.test(text);

const HOME_PATH: Detail = {
  kind: "home path",
  pattern:
    /(?<![\w.])(?:(?:\/var|\/mnt\/[a-z])?\/(?:home|Users)\/|[A-Za-z]:[\\/]{1,2}Users[\\/]{1,2})[\p{L}\p{N}_.-]{1,64}/gu,
  isHarmless: (text) =>
    /[\\/](?:user(?:name)?|you|me|name|your[\w-]*|runner|node|ubuntu|vscode|linuxbrew|Shared|Public)$/i.test(text),
};

const DETAILS: Detail[] = [
  HOME_PATH,
  {
    kind: "e-mail address",
    pattern: new RegExp(String.raw`(?<![\w.+-])[\w.+-]{1,64}@(?:${LABEL}\.){1,8}[a-z]{2,24}\b`, "gi"),
    isHarmless: (text) =>
      isExample(text) || /^(?:git|noreply)@(?:github\.com|gitlab\.com|bitbucket\.org)$|@\dx\.\w+$/i.test(text),
  },
  {
    kind: "private host",
    pattern: new RegExp(
      String.raw`${START}${SCHEME}?(?:${LABEL}\.){1,8}(?:${PRIVATE_SUFFIX})(?![\w(-]|\.\w)${URL_REST}`,
      "gi",
    ),
    isHarmless: (text) =>
      /^(?:\w+:\/\/)?host\.docker\.internal|^(?:(?:settings|config|this|self|threading)\.\w+|env\.(?:(?:development|production|test)\.)?local|(?:com|org|jdk)\.[\w.]*internal|\w*(?:rc|vars)\.local)$/i.test(
        text,
      ),
  },
  {
    kind: "private host",
    pattern: new RegExp(
      String.raw`${START}${SCHEME}?(?:${LABEL}\.){0,6}(?:[a-z0-9]{1,40}-){0,3}(?:${PRIVATE_LABEL})(?:-[a-z0-9]{1,40}){0,3}\.(?:${LABEL}\.){1,4}(?:${PUBLIC_SUFFIX}|example|test)\b${URL_REST}`,
      "gi",
    ),
  },
  {
    // A name without a dot resolves only inside a network, and these services give each customer a name of their own.
    kind: "private URL",
    pattern: new RegExp(
      String.raw`\b(?:https?|ssh|postgres(?:ql)?|mysql|redis|mongodb|amqp)://(?:[^\s/@]{1,200}@)?(?:${LABEL}(?![\w@-]|\.\w|:\D)|${LABEL}\.(?:atlassian\.net|sharepoint\.com|slack\.com|okta\.com|ngrok[\w.-]{2,12})|docs\.google\.com(?=/\w+/d/))${URL_REST}`,
      "gi",
    ),
    isHarmless: (text) =>
      /\/\/(?:[^/@]*@)?(?:localhost|host|hostname|your[\w-]*|(?:api|hooks)\.slack\.com)(?![\w-])/i.test(text),
  },
  {
    kind: "IP address",
    pattern:
      /(?<![\w.]|[a-z]-|[=<>~]=)(?:(?:25[0-5]|2[0-4]\d|1?\d?\d)\.){3}(?:25[0-5]|2[0-4]\d|1?\d?\d)(?!\w|-[a-z]|\.\d)|\bf[cde][0-9a-f]{2}:[0-9a-f:]{3,36}/gi,
    isHarmless: (text) =>
      /^(?:127\.|0\.0\.0\.0|255\.|192\.0\.2\.|198\.51\.100\.|203\.0\.113\.)|^\d\.\d{1,2}\.\d{1,2}\.\d{1,2}$/.test(text),
  },
];

const literal = (text: string): string => text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");

/** A name in any case, however its words are joined. A short one must be a word of its own, or it is everywhere. */
function termPattern(term: string): RegExp {
  const words = [...new Set(["NFC", "NFD"].map((form) => term.normalize(form)))].map((form) =>
    form
      .trim()
      .split(/[\s_-]+/)
      .map(literal)
      .join(String.raw`(?:[\s_.-]|%20){0,4}`),
  );
  const name = `(?:${words.join("|")})`;
  return new RegExp(/^[\w\s]{1,3}$/.test(term) ? String.raw`(?<![\p{L}\p{N}])${name}(?![\p{L}\p{N}])` : name, "giu");
}

function remotePattern(remote: string): RegExp {
  const [host = "", ...path] = remote.split("/");
  return new RegExp(
    String.raw`${SCHEME}?(?:git@)?${literal(host)}(?::\d+)?[/:]?${literal(path.join("/"))}(?:\.git)?(?![\w-])`,
    "gi",
  );
}

function spansOf(text: string, { kind, pattern, isHarmless }: Detail): Span[] {
  return [...text.matchAll(pattern)].flatMap(({ 0: found, index: start }) => {
    const trimmed = found.replace(/[.,;:]+$/, "");
    return isHarmless?.(trimmed) ? [] : { kind, start, end: start + trimmed.length };
  });
}

/** All in a text that should not leave this machine: secrets, and details that say whose it is. */
export function findPrivate(text: string, { terms, remotes }: PrivateWords): Span[] {
  const own: Detail[] = [
    ...remotes.map((remote) => ({ kind: "repository remote", pattern: remotePattern(remote) })),
    ...terms.map((term) => ({ kind: "private term", pattern: termPattern(term) })),
  ];
  const secrets = findSecrets(text);
  const spans = joinSpans([...secrets, ...[...own, ...DETAILS].flatMap((detail) => spansOf(text, detail))]);
  // Findings are shown masked, so whoever waives a URL must be told of the token inside it.
  return spans.map((span) => {
    const secret = secrets.find(({ start }) => start >= span.start && start < span.end);
    return secret && secret.kind !== span.kind ? { ...span, kind: span.kind + WITH_SECRET } : span;
  });
}

export const placeholderFor = ({ kind }: Span): string =>
  kind.startsWith(HOME_PATH.kind)
    ? "~"
    : `<${kind
        .replace(WITH_SECRET, "")
        .replace(/ in a URL| header|-/g, "")
        .toUpperCase()
        .replaceAll(" ", "_")}>`;

export const withoutHomePaths = (text: string): string => replaceSpans(text, spansOf(text, HOME_PATH), placeholderFor);
