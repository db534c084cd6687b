import { isCurrent } from "../../memory/memory.ts";
import { count } from "../../prompt/words.ts";
import type { Clock } from "../../store/clock.ts";
import { branchStamp, mainRemote, Objects } from "../../store/default-branch.ts";
import { type Checkout, findCheckout } from "../../store/git.ts";
import { shortHash } from "../../store/hash.ts";
import { messageOf } from "../../store/refusal.ts";
import { type Branch, readBranch } from "./branch.ts";
import { changesFor, type Followed, governedIn, newsLine } from "./changes.ts";
import { stateOf, type Team, type Unread } from "./receive.ts";

export interface Follower extends Team {
  hosted: boolean;
  clock: Clock;
}

/** What was last read, and from which clone, and how much of it has been followed. */
export interface Progress {
  read: Branch;
  clone: string;
  followed: Followed;
}

/** How one clone stood when it was last followed. While that holds, there is nothing to do. */
interface Glance {
  stamp: string;
  op: string | undefined;
  /** Why git could not be read, and when. */
  fault?: { text: string; at: number } | undefined;
}

export interface Told {
  text: string;
  level: "info" | "warning";
}

const GIT_MS = { hook: 2000, command: 60_000 };
const RETRY_MS = 5 * 60_000;

export const objectsOf = ({ hosted }: Follower, checkout: Checkout): Objects =>
  new Objects(checkout, hosted ? GIT_MS.hook : GIT_MS.command);

export const cloneOf = ({ commonDir }: Checkout): string => shortHash(commonDir);

export const progressOf = ({ project }: Pick<Team, "project">): Progress | undefined =>
  stateOf<Progress>(project).read("governed");

export const saveProgress = ({ project }: Team, progress: Progress): void =>
  stateOf<Progress>(project).write("governed", progress);

/** The address that a person has trusted, and the clone in which they did. */
export function trustOf({ memories }: Team): { url: string; clone: string } | undefined {
  const [, clone, url] = /^(\S+) (.+)$/.exec(memories.project.index.trust()?.approved ?? "") ?? [];
  return clone && url ? { url, clone } : undefined;
}

export const currentlyGoverned = ({ memories }: Team): string[] =>
  governedIn(memories).flatMap(({ id, state }) => (isCurrent(state) ? id : []));

export const problemLine = ({ branch }: Branch, { file, line, reason }: Unread): string =>
  `${line ? `line ${line} of ` : ""}.hardwon/${file} on ${branch} was not read, so its last good version stays: ${reason}`;

/** Takes back what is left once trust has ended by itself: it has `lapsed`, or was undone. */
function takeBack(team: Follower, reason: string, lapsed: boolean): Told[] {
  if (!lapsed && currentlyGoverned(team).length === 0) return [];
  let withdraw: string[] = [];
  team.memories.decide({ actor: "import", reason }, () => {
    withdraw = currentlyGoverned(team);
    return { action: "revoke", put: [], withdraw, ...(lapsed && { trust: { state: "disabled" } }) };
  });
  stateOf(team.project).remove("governed");
  const text = `${reason}, so ${count(withdraw.length, "lesson")} of the repository went. To trust it: hardwon lessons trust`;
  return [{ text, level: "warning" }];
}

function apply(team: Follower, read: Branch, clone: string): Told[] {
  const { memories } = team;
  const last = progressOf(team);
  const plan = () => changesFor(memories, read, progressOf(team)?.followed ?? []);
  let changes = plan();
  if (newsLine(changes))
    memories.decide({ actor: "import", reason: `${read.branch} at ${read.commit.slice(0, 7)}`.slice(-500) }, () => {
      // Another process may have followed it meanwhile, which shows only under the lock.
      changes = plan();
      return newsLine(changes) ? { action: "follow", put: changes.put, withdraw: changes.withdraw } : undefined;
    });
  saveProgress(team, { read, clone, followed: changes.followed });
  const known = new Set(last?.read.problems.map(({ file, reason }) => `${file} ${reason}`));
  const told = read.problems
    .filter(({ file, reason }) => !known.has(`${file} ${reason}`))
    .map((problem): Told => ({ text: problemLine(read, problem), level: "warning" }));
  const news = newsLine(changes);
  return news ? [{ text: `the lessons follow ${read.branch} (${news})`, level: "info" }, ...told] : told;
}

/** Brings the lessons in line with the trusted branch, and gives what the person should be told. */
export function followBranch(team: Follower): Told[] {
  const { project, memories, hosted, clock } = team;
  const { index, operations } = memories.project;
  // A project that was never trusted costs one look at the index.
  if (!index.trust()) return [];
  const [trust, checkout] = [trustOf(team), findCheckout(project.root)];
  if (!checkout) return [];
  const [remote, clone] = [mainRemote(checkout), cloneOf(checkout)];
  if (trust && remote?.url !== trust.url) {
    // A fork's clone belongs to the project too, and ends no trust in its upstream.
    const hasLapsed = clone === trust.clone || !project.remotes.includes(trust.url);
    return hasLapsed ? takeBack(team, "the trusted remote has changed", true) : [];
  }

  const glances = stateOf<Glance>(project);
  const seen = glances.read(`clone ${clone}`);
  const stamp = trust && remote ? branchStamp(checkout, remote) : "untrusted";
  const lastOp = (): string | undefined => operations.list(1)[0]?.op;
  let fault = seen?.fault;
  const hasMoved = seen?.stamp !== stamp || (fault && (!hosted || Math.abs(clock.now() - fault.at) > RETRY_MS));
  if (!hasMoved && seen.op === lastOp()) return [];

  const told: Told[] = [];
  if (trust && remote) {
    let { read, clone: from = clone } = progressOf(team) ?? {};
    try {
      if (hasMoved || !(read || fault)) {
        const fresh = readBranch(team, objectsOf(team, checkout), remote, read, from === clone);
        [read, from, fault] = [fresh, fresh === read ? from : clone, undefined];
      }
    } catch (error) {
      const text = `the repository's lessons stay as they were: ${messageOf(error)}`;
      if (text !== fault?.text) told.push({ text, level: "warning" });
      fault = { text, at: clock.now() };
    }
    if (read) told.push(...apply(team, read, from));
  } else {
    fault = undefined;
    told.push(...takeBack(team, "the trust has ended", false));
  }
  glances.write(`clone ${clone}`, { stamp, op: lastOp(), fault });
  return told;
}

/** Why this clone's branch could not be read, if it could not. */
export function faultOf({ project }: Team): string | undefined {
  const checkout = findCheckout(project.root);
  return checkout && stateOf<Glance>(project).read(`clone ${cloneOf(checkout)}`)?.fault?.text;
}
