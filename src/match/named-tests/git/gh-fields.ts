import { several } from "../../say.ts";
import { isTypo } from "../../typo.ts";
import type { NamedTest } from "../named-test.ts";

/** Names from GitHub's REST API, from its pages or from another gh command, and the fields that hold the same. */
const SAME: [asked: RegExp, fields: string[]][] = [
  [/^(?:conclusion|status)$/, ["state", "bucket"]],
  [/^state$/, ["status", "conclusion"]],
  [/^(?:checks|checkruns|statuschecks)$/, ["statusCheckRollup"]],
  [/^(?:html|details|web)?url$/, ["url", "link"]],
  [/^(?:run)?id$/, ["databaseId"]],
  [/^(?:is)?merged$/, ["mergedAt"]],
  [/^(?:stars|stargazers(?:count)?)$/, ["stargazerCount", "stargazersCount"]],
  [/^(?:head|branch|headref|headbranch)$/, ["headRefName", "headBranch"]],
  [/^(?:base|baseref|basebranch)$/, ["baseRefName"]],
  [/^(?:sha|headsha|headrefoid)$/, ["headRefOid", "headSha"]],
  [/^reviewers$/, ["reviewRequests", "reviews"]],
  [/^user$/, ["author"]],
];
/** Any more would be a guess. */
const MAX_ALIKE = 3;
const MIN_PART = 4;

const plain = (field: string): string => field.toLowerCase().replace(/[_-]/g, "");

export const ghFieldListed: NamedTest = {
  says: "gh lists a field that holds the same",
  run({ call, names }) {
    const output = "failure" in call ? (call.output ?? call.failure.excerpt) : "";
    const behind = output.split(`field: "${names.field}"`)[1] ?? "";
    const fields = /^\s*Available fields:((?:\r?\n +\w+)+)/.exec(behind)?.[1]?.match(/\w+/g) ?? [];
    const asked = plain(names.field ?? "");
    const kinds: ((field: string) => boolean)[] = [
      (field) => plain(field) === asked || plain(field) === `is${asked}`,
      (field) => SAME.some(([name, same]) => name.test(asked) && same.includes(field)),
      (field) => isTypo(asked, plain(field)),
      (field) => asked.length >= MIN_PART && (plain(field).startsWith(asked) || plain(field).endsWith(asked)),
    ];
    const found = kinds.map((isMeant) => fields.filter(isMeant)).find((some) => some.length > 0);
    return found !== undefined && found.length <= MAX_ALIKE && { found: several(found) };
  },
};
