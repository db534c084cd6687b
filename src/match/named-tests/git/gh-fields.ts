import { printedBy } from "../../call.ts";
import { isTypo } from "../../typo.ts";
import { asFound, type NamedTest, surestOf } from "../named-test.ts";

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
const MIN_PART = 4;

const plain = (field: string): string => field.toLowerCase().replace(/[_-]/g, "");

export const GH_TESTS: Record<string, NamedTest> = {
  "gh-field-listed": {
    says: "gh lists a field that holds the same",
    run({ call, names }) {
      const output = "failure" in call ? printedBy(call) : "";
      const behind = output.split(`field: "${names.field}"`)[1] ?? "";
      const fields = /^\s*Available fields:((?:\r?\n +\w+)+)/.exec(behind)?.[1]?.match(/\w+/g) ?? [];
      const asked = plain(names.field ?? "");
      const kinds: ((field: string) => boolean)[] = [
        (field) => plain(field) === asked || plain(field) === `is${asked}`,
        (field) => SAME.some(([name, same]) => name.test(asked) && same.includes(field)),
        (field) => isTypo(asked, plain(field)),
        (field) => asked.length >= MIN_PART && (plain(field).startsWith(asked) || plain(field).endsWith(asked)),
      ];
      return asFound(surestOf(kinds.map((isMeant) => fields.filter(isMeant))));
    },
  },
};
