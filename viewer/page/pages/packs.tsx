import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import type { TriedPack } from "../../../src/lessons/packs/trial.ts";
import { packState, packsWouldAnswer } from "../../../src/lessons/wording.ts";
import { count } from "../../../src/prompt/words.ts";
import type { PackRow } from "../../server/packs.ts";
import { Badge, Card, Empty, Loaded } from "../parts/basics.tsx";
import { Command } from "../parts/command.tsx";
import { TouchedCalls } from "../parts/lesson.tsx";
import { Wording } from "../parts/text.tsx";
import { useProject, useView } from "../project.ts";
import { address, Link, type Route } from "../router.tsx";

const SWITCHES = {
  enable: { label: "Enable", done: "Enabled", action: "enable", rewrites: false },
  allow: { label: "Allow rewrites", done: "Enabled, with rewrites", action: "enable", rewrites: true },
  hint: { label: "Hints only", done: "Enabled, as hints", action: "enable", rewrites: false },
  disable: { label: "Disable", done: "Disabled", action: "disable", rewrites: false },
} as const;

function Switch({ to, names, all }: { to: keyof typeof SWITCHES; names: string[]; all?: boolean }): JSX.Element {
  const { act } = useProject();
  const { label, done, action, rewrites } = SWITCHES[to];
  return (
    <button
      type="button"
      class={all ? "primary" : undefined}
      aria-label={all ? undefined : `${label}: ${names.join(", ")}`}
      onClick={() => act({ operation: { action, names, rewrites } }, done)}
    >
      {all ? `${label} all` : label}
    </button>
  );
}

function PackFacts({ pack }: { pack: TriedPack }): JSX.Element {
  const { enabled, lessons, answers } = pack;
  const { state, exceptions } = packState(pack);
  const waiting = lessons.filter(({ waits }) => waits).length;
  return (
    <span class="facts">
      <Badge tone={enabled ? "good" : "plain"}>{state}</Badge>
      {waiting > 0 && <Badge tone="warn">{waiting} to approve</Badge>}
      <span>
        {count(lessons.length, "lesson")}
        {exceptions && `, ${exceptions}`}
      </span>
      {answers > 0 && <Badge tone="info">would have answered {count(answers, "failure")}</Badge>}
    </span>
  );
}

export function PacksPage(): JSX.Element {
  return (
    <Loaded from={useView("packs", {})}>
      {({ packs, failures }) => {
        const off = packs.filter(({ enabled }) => !enabled).map(({ name }) => name);

        return (
          <div class="stack narrow">
            <div class="toolbar">
              <h1>Packs</h1>
              <span class="grow" />
              {off.length > 0 && <Switch to="enable" names={off} all />}
            </div>
            <p class="muted">
              Built-in lessons answer common errors the first time that they strike. A switch holds for every project on
              this machine. {failures > 0 && packsWouldAnswer(packs, failures)}
            </p>
            <ul class="rows card" aria-label="Packs">
              {packs
                .toSorted((a, b) => b.answers - a.answers)
                .map((pack) => (
                  <li key={pack.name} class="split">
                    <Link to={address("packs", pack.name)} class="row">
                      <strong>{pack.name}</strong>
                      <PackFacts pack={pack} />
                    </Link>
                    <Switch to={pack.enabled ? "disable" : "enable"} names={[pack.name]} />
                  </li>
                ))}
            </ul>
          </div>
        );
      }}
    </Loaded>
  );
}

function Lesson({ lesson, isNamed }: { lesson: PackRow; isNamed: boolean }): JSX.Element {
  const { id, say, how, asks, waits, note, warnings, answers, sample, action } = lesson;
  useEffect(() => {
    if (isNamed) document.getElementById(`lesson-${id}`)?.scrollIntoView({ block: "center" });
  }, [isNamed]);
  return (
    <li id={`lesson-${id}`} class="stack tight">
      <div class="split wraps">
        <span class="facts grow">
          <strong>{id}</strong>
          <Badge tone={how === "off" ? "plain" : "good"}>{how}</Badge>
          {waits && <Badge tone="warn">its {asks} waits for approval</Badge>}
          {note && <span>{note}</span>}
        </span>
        {how !== "off" && asks !== "hint" && <Switch to={how === "hint" ? "allow" : "hint"} names={[id]} />}
        <Switch to={how === "off" ? "enable" : "disable"} names={[id]} />
      </div>
      <Wording text={say} />
      {warnings.map((warning) => (
        <p key={warning} class="banner warn">
          The fix {warning}.
        </p>
      ))}
      {sample && (
        <div class="stack tight boxed padded">
          <span class="muted">It would have answered {count(answers, "failure")}, last:</span>
          <Command tool="$" text={sample.command} />
          <Command text={sample.error} />
          {sample.say !== say && <Wording text={sample.say} />}
        </div>
      )}
      {action && (
        <div class="boxed">
          <p class="padded">
            <Wording text={`With rewrites: ${action.sentence}`} />
          </p>
          <TouchedCalls {...action} />
        </div>
      )}
    </li>
  );
}

/** `id` names the pack or one of its lessons. Where it names neither, the page shows `otherwise`. */
export function Pack({ id = "", otherwise }: { id: string | undefined; otherwise: JSX.Element }): JSX.Element {
  return (
    <Loaded from={useView("pack", { id })}>
      {({ pack }) =>
        pack ? (
          <>
            <div class="toolbar">
              <h1>Pack {pack.name}</h1>
              <span class="grow" />
              {pack.enabled && pack.lessons.some(({ asks }) => asks !== "hint") && (
                <Switch to={pack.rewrites ? "hint" : "allow"} names={[pack.name]} />
              )}
              <Switch to={pack.enabled ? "disable" : "enable"} names={[pack.name]} />
            </div>
            <PackFacts pack={pack} />
            <Card title="Lessons">
              <ul class="rows">
                {pack.lessons.map((lesson) => (
                  <Lesson key={lesson.id} lesson={lesson} isNamed={lesson.id === id} />
                ))}
              </ul>
            </Card>
          </>
        ) : (
          otherwise
        )
      }
    </Loaded>
  );
}

export const PackPage = ({ id }: Route): JSX.Element => (
  <div class="stack narrow">
    <Link to={address("packs")}>← All packs</Link>
    <Pack id={id} otherwise={<Empty title="There is no such pack">Choose one from the list.</Empty>} />
  </div>
);
