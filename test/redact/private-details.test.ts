import { expect, test } from "bun:test";
import { findPrivate, placeholderFor } from "../../src/redact/private-details.ts";
import { replaceSpans } from "../../src/redact/spans.ts";

const WORDS = { terms: ["Globex Corp", "IBM", "Müller"], remotes: ["gitlab.com/acme/shop"] };

test.each([
  ["cd /home/kim/work", "cd ~/work"],
  ["C:\\Users\\kim\\work", "~\\work"],
  ["mail kim.lee+x@acme.io.", "mail <EMAIL_ADDRESS>."],
  ["ssh db-1.prod.acme.internal", "ssh <PRIVATE_HOST>"],
  ["at https://wiki.corp.acme.com/ops?id=3, then", "at <PRIVATE_HOST>, then"],
  ["api-staging.acme.com and printer.local", "<PRIVATE_HOST> and <PRIVATE_HOST>"],
  ["open http://jenkins:8080/job/x", "open <PRIVATE_URL>"],
  ["https://acme.atlassian.net/browse/X-1", "<PRIVATE_URL>"],
  ["10.20.0.5, HOST=192.168.1.9 and 52.14.7.201", "<IP_ADDRESS>, HOST=<IP_ADDRESS> and <IP_ADDRESS>"],
  ["git@gitlab.com:acme/shop.git", "<REPOSITORY_REMOTE>"],
  ["https://gitlab.com/acme/shop/-/issues", "<REPOSITORY_REMOTE>/-/issues"],
  ["globex-corp, GlobexCorp, GLOBEX_CORP", "<PRIVATE_TERM>, <PRIVATE_TERM>, <PRIVATE_TERM>"],
  ["ibm, and Mu\u0308ller", "<PRIVATE_TERM>, and <PRIVATE_TERM>"],
  ["*.acme.internal and NO_PROXY=.acme.corp", "*.<PRIVATE_HOST> and NO_PROXY=.<PRIVATE_HOST>"],
  ["ping build_01.acme.lan", "ping <PRIVATE_HOST>"],
  ["curl http://host-7:9200", "curl <PRIVATE_URL>"],
  ["HOST=52.14.7.201, 10.0.0.1-10.0.0.9", "HOST=<IP_ADDRESS>, <IP_ADDRESS>-<IP_ADDRESS>"],
  ["/mnt/c/Users/kim/work", "~/work"],
  ["Cookie: session=abc123def456", "Cookie: <COOKIE>"],
])("%j is private", (text, cleaned) => {
  expect(replaceSpans(text, findPrivate(text, WORDS), placeholderFor)).toBe(cleaned);
  expect(findPrivate(cleaned, WORDS)).toEqual([]);
});

test.each([
  "http://localhost:3000 and 127.0.0.1 and 0.0.0.0",
  "https://docs.python.org/3/ and https://github.com/acme/other",
  "you@example.com, git@github.com, react@19.2.0, logo@2x.png",
  "cp .env.local settings.local.json; threading.local()",
  "version 1.2.3.4, /home/user/app, host.docker.internal",
  "link with libm",
  "WORKDIR /home/node/app, /Users/yourname/code, /home/linuxbrew/.linuxbrew",
  "cp .env.development.local .env.test.local; source ~/.zshrc.local",
  "import com.google.gson.internal;",
  "opencv-python==10.8.0.76, noreply@github.com, https://your-server/api",
  "options.scope.local() and load(x).paths.internal",
])("%j is not", (text) => {
  expect(findPrivate(text, WORDS)).toEqual([]);
});

test("hostile text is scanned in time that grows with its length", () => {
  const started = performance.now();
  for (const unit of ["a.", "a-", "a@", "1.", "http://", "a", "internal-"])
    findPrivate(unit.repeat(65_536 / unit.length), WORDS);
  expect(performance.now() - started).toBeLessThan(10_000);
});
