import { type ChangeObject, diffArrays } from "diff";
import type { ComponentChildren, JSX, VNode } from "preact";
import { replaceInvisible } from "../../../src/prompt/invisible.ts";
import { piecesOf } from "../../../src/prompt/words.ts";
import { address, Link } from "../router.tsx";

/*
 * Stored text only ever becomes text nodes. Characters that would hide or reorder a part of it are spelled out,
 * because a reviewer must see all that the agent will get.
 */
export const visible = (text: string): string =>
  replaceInvisible(text, (mark) => `\\u{${mark.codePointAt(0)?.toString(16)}}`);

function spelled(children: ComponentChildren): ComponentChildren {
  if (typeof children === "string") return visible(children);
  return Array.isArray(children) ? children.map(spelled) : children;
}

/** Run on the children of every element as it is made. Only an attribute needs `visible` by hand. */
export function spellOut({ props }: VNode): void {
  if (props.children) props.children = spelled(props.children);
}

/** A memory's wording, with what it marks as code set apart. */
export function Wording({ text }: { text: string }): JSX.Element {
  const pieces = piecesOf(visible(text)).map(({ text, code }) =>
    code === undefined || code.includes("\n") ? text : <code key={code}>{code}</code>,
  );
  return <span class="wording">{pieces}</span>;
}

/** A memory's wording, which leads to its page. */
export const MemoryLink = ({ id, content }: { id: string; content: string }): JSX.Element => (
  <Link to={address("memories", id)} class="plain">
    <Wording text={content} />
  </Link>
);

const MAX_EDITS = 2000;

/** What changed between two texts, a word at a time. */
export function Diff({ before, after }: { before: string; after: string }): JSX.Element {
  const [a = [], b = []] = [before, after].map((text) => visible(text).match(/\S+\s*|\s+/g) ?? []);
  const whole: Partial<ChangeObject<string[]>>[] = [
    { value: a, removed: true },
    { value: b, added: true },
  ];
  const parts = diffArrays(a, b, { maxEditLength: MAX_EDITS, comparator: (x, y) => x.trim() === y.trim() }) ?? whole;
  return (
    <pre class="diff">
      {parts.map(({ value = [], added, removed }) => {
        const text = value.join("");
        return added ? <ins key={text}>{text}</ins> : removed ? <del key={text}>{text}</del> : text;
      })}
    </pre>
  );
}

/** Changed lines, marked with `+` and `-`. */
export function Patch({ text }: { text: string }): JSX.Element {
  const lines = visible(text).split(/(?<=\n)/);
  return (
    <pre class="diff">
      {lines.map((line) => (line.startsWith("-") ? <del key={line}>{line}</del> : <ins key={line}>{line}</ins>))}
    </pre>
  );
}
