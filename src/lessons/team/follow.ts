import { isCurrent } from "../../memory/memory.ts";
import { count } from "../../prompt/words.ts";
import { branchStamp, mainRemote, Objects } from "../../store/default-branch.ts";
import { type Checkout, findCheckout } from "../../store/git.ts";
import { shortHash } from "../../store/hash.ts";
import { messageOf } from "../../store/refusal.ts";
import type { LessonStore } from "../store.ts";
import { type Branch, readBranch } from "./branch.ts";
import { changesFor, type Followed, governedIn, newsLine } from "./changes.ts";
import { teamState, type Unread } from "./receive.ts";

/** What was last read, and from which clone, and how much of it has been followed. */
export interface BranchProgress {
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

interface Told {
  text: string;
  level: "info" | "warning";
}

const GIT_MS = { hook: 2000, command: 60_000 };
const RETRY_MS = 5 * 60_000;

export const objectsOf = ({ hosted }: LessonStore, checkout: Checkout): Objects =>
  new Objects(checkout, hosted ? GIT_MS.hook : GIT_MS.command);

export const cloneOf = ({ commonDir }: Checkout): string => shortHash(commonDir);

export const progressOf = ({ project }: LessonStore): BranchProgress | undefined =>
  teamState<BranchProgress>(project).read("governed");

export const saveProgress = ({ project }: LessonStore, progress: BranchProgress): void =>
  teamState<BranchProgress>(project).write("governed", progress);

/** The address that a person has trusted, and the clone in which they did. */
export function trustOf({ memories }: LessonStore): { url: string; clone: string } | undefined {
  const [, clone, url] = /^(\S+) (.+)$/.exec(memories.project.index.trust()?.approved ?? "") ?? [];
  return clone && url ? { url, clone } : undefined;
}

export const currentlyGoverned = ({ memories }: LessonStore): string[] =>
  governedIn(memories).flatMap(({ id, state }) => (isCurrent(state) ? id : []));

export const problemLine = ({ branch }: Branch, { file, line, reason }: Unread): string =>
  `${line ? `line ${line} of ` : ""}.hardwon/${file} on ${branch} was not read, so its last good version stays: ${reason}`;

/** Takes back what is left once trust has ended by itself: it has `lapsed`, or was undone. */
function takeBack(store: LessonStore, reason: string, lapsed: boolean): Told[] {
  if (!lapsed && currentlyGoverned(store).length === 0) return [];
  let withdraw: string[] = [];
  store.memories.decide({ actor: "import", reason }, () => {
    withdraw = currentlyGoverned(store);
    return { action: "revoke", put: [], withdraw, ...(lapsed && { trust: { state: "disabled" } }) };
  });
  teamState(store.project).remove("governed");
  const text = `${reason}, so ${count(withdraw.length, "lesson")} of the repository went. To trust it: hardwon lessons trust`;
  return [{ text, level: "warning" }];
}

function apply(store: LessonStore, read: Branch, clone: string): Told[] {
  const { memories } = store;
  const last = progressOf(store);
  const plan = () => changesFor(memories, read, progressOf(store)?.followed ?? []);
  let changes = plan();
  if (newsLine(changes))
    memories.decide({ actor: "import", reason: `${read.branch} at ${read.commit.slice(0, 7)}`.slice(-500) }, () => {
      // Another process may have followed it meanwhile, which shows only under the lock.
      changes = plan();
      return newsLine(changes) ? { action: "follow", put: changes.put, withdraw: changes.withdraw } : undefined;
    });
  saveProgress(store, { read, clone, followed: changes.followed });
  const known = new Set(last?.read.problems.map(({ file, reason }) => `${file} ${reason}`));
  const told = read.problems
    .filter(({ file, reason }) => !known.has(`${file} ${reason}`))
    .map((problem): Told => ({ text: problemLine(read, problem), level: "warning" }));
  const news = newsLine(changes);
  return news ? [{ text: `the lessons follow ${read.branch} (${news})`, level: "info" }, ...told] : told;
}

/** Brings the lessons in line with the trusted branch, and gives what the person should be told. */
export function followBranch(store: LessonStore): Told[] {
  const { project, memories, hosted, clock } = store;
  const { index, operations } = memories.project;
  // A project that was never trusted costs one look at the index.
  if (!index.trust()) return [];
  const [trust, checkout] = [trustOf(store), findCheckout(project.root)];
  if (!checkout) return [];
  const [remote, clone] = [mainRemote(checkout), cloneOf(checkout)];
  if (trust && remote?.url !== trust.url) {
    // A fork's clone belongs to the project too, and ends no trust in its upstream.
    const hasLapsed = clone === trust.clone || !project.remotes.includes(trust.url);
    return hasLapsed ? takeBack(store, "the trusted remote has changed", true) : [];
  }

  const glances = teamState<Glance>(project);
  const seen = glances.read(`clone ${clone}`);
  const stamp = trust && remote ? branchStamp(checkout, remote) : "untrusted";
  const lastOp = (): string | undefined => operations.list(1)[0]?.op;
  let fault = seen?.fault;
  const hasMoved = seen?.stamp !== stamp || (fault && (!hosted || Math.abs(clock.now() - fault.at) > RETRY_MS));
  if (!hasMoved && seen.op === lastOp()) return [];

  const told: Told[] = [];
  if (trust && remote) {
    let { read, clone: from = clone } = progressOf(store) ?? {};
    try {
      if (hasMoved || !(read || fault)) {
        const fresh = readBranch(store, objectsOf(store, checkout), remote, read, from === clone);
        [read, from, fault] = [fresh, fresh === read ? from : clone, undefined];
      }
    } catch (error) {
      const text = `the repository's lessons stay as they were: ${messageOf(error)}`;
      if (text !== fault?.text) told.push({ text, level: "warning" });
      fault = { text, at: clock.now() };
    }
    if (read) told.push(...apply(store, read, from));
  } else {
    fault = undefined;
    told.push(...takeBack(store, "the trust has ended", false));
  }
  glances.write(`clone ${clone}`, { stamp, op: lastOp(), fault });
  return told;
}

/** Why this clone's branch could not be read, if it could not. */
export function faultOf({ project }: LessonStore): string | undefined {
  const checkout = findCheckout(project.root);
  return checkout && teamState<Glance>(project).read(`clone ${cloneOf(checkout)}`)?.fault?.text;
}
