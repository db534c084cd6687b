import { oneOf } from "./names.ts";
import { UUID } from "./shapes.ts";
import type { Span } from "./spans.ts";
import { isGenerated, isRandom } from "./values.ts";

const URL_WITH_PATH = /(?:http|ws|rtmp)s?:\/\/([\w.:-]{1,200})(\/[\w./@%~:=+-]{16,1000})/g;
const HASH = /^(?:[\da-f]{40}|[\da-f]{64})$/;
/** An address on a chain, an id that starts with its type, and a ULID. */
const ID = /^(?:0x[\da-fA-F]+|[a-z]{2,8}_[A-Za-z\d]+|0[\dA-HJKMNP-TV-Z]{25})$/;
const NAMES_KEY = oneOf("(?:api|access|auth)?[_-]?(?:key|token) secret");
const OPENS = oneOf("(?:web)?hooks? incomingwebhook invite magic-link reset(?:-password)? password-reset");
const NAMES_RESOURCE = oneOf("[a-z_-]{2,}s tx block commit blob tree raw address account d id hash trace user file");
/** Hosts that take their key in the path, since their clients are given nothing but a URL. */
const KEYED_HOST = /(?:^|[.-])(?:rpc|mainnet|testnet|sepolia|quiknode|(?:web)?hooks?|ping|live)[.-]/;

/** A key and an id look alike, so the segment in front decides: an id follows the name of its collection. */
function isKey(segment: string, before: string, host: string): boolean {
  if (!/^[\w-]{20,}$/.test(segment)) return false;
  if (UUID.test(segment)) return NAMES_KEY.test(before) || host === "hc-ping.com";
  const isSlug = /^(?:[a-z]+[_-]){2}|[_-][a-z]{3,}[_-][a-z]{3,}/.test(segment) && !isRandom(segment);
  if (isSlug || !isGenerated(segment)) return false;
  if (NAMES_KEY.test(before)) return true;
  if (ID.test(segment)) return false;
  if (OPENS.test(before)) return true;
  if (NAMES_RESOURCE.test(before)) return false;
  if (KEYED_HOST.test(host)) return true;
  if (/^v\d+$/.test(before)) return !HASH.test(segment);
  return (host.startsWith("api.") || before === "api") && isRandom(segment) && segment.length >= 24;
}

/** The keys that stand as a segment of a URL's path. */
export function findUrlKeys(text: string): Span[] {
  if (!text.includes("://")) return [];
  const spans: Span[] = [];
  for (const { 0: url, 1: host = "", 2: path = "", index } of text.matchAll(URL_WITH_PATH)) {
    let [start, before] = [index + url.length - path.length, ""];
    for (const part of path.split("/")) {
      const segment = part.replace(/[.:]{1,3}$/, "");
      if (isKey(segment, before, host)) spans.push({ kind: "token in a URL", start, end: start + segment.length });
      [start, before] = [start + part.length + 1, part];
    }
  }
  return spans;
}
