import { createScanner, type Node } from "jsonc-parser";

/*
 * Adds, replaces and removes one item of a JSON list or object, and leaves every other byte alone. jsonc-parser's own `modify`
 * formats the lines that it touches again, and takes comments out with an item.
 */

const endOf = (node: Node): number => node.offset + node.length;
const splice = (text: string, from: number, to: number, inserted = ""): string =>
  text.slice(0, from) + inserted + text.slice(to);
const indentAt = (text: string, offset: number): string =>
  /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1))?.[0] ?? "";

/** Where the comma after an item is, past any comments. */
function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

export function appendItem(text: string, container: Node, item: string): string {
  const eol = text.includes("\r\n") ? "\r\n" : "\n";
  const last = container.children?.at(-1);
  const close = endOf(container) - 1;
  const afterComments = text.slice(0, close).trimEnd().length;
  if (!text.slice(container.offset, last?.offset ?? close).includes("\n")) {
    return last ? splice(text, endOf(last), endOf(last), `, ${item}`) : splice(text, close, close, item);
  }
  if (!last) return splice(text, afterComments, afterComments, `${eol}${indentAt(text, container.offset)}  ${item}`);
  const hasComma = commaAfter(text, last) !== undefined;
  const added = splice(
    text,
    afterComments,
    afterComments,
    `${eol}${indentAt(text, last.offset)}${item}${hasComma ? "," : ""}`,
  );
  return hasComma ? added : splice(added, endOf(last), endOf(last), ",");
}

export const replaceItem = (text: string, old: Node, item: string): string =>
  splice(text, old.offset, endOf(old), item);

export function removeItem(text: string, item: Node): string {
  const siblings = item.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(item) - 1];
  const own = commaAfter(text, item);
  const rest = own === undefined ? text : splice(text, own, own + 1);
  const before = rest.slice(0, item.offset).trimEnd().length;
  const space = /^[ \t]*/.exec(rest.slice(endOf(item)))?.[0].length ?? 0;
  const endsLine = /[\r\n]/.test(rest[endOf(item) + space] ?? "");
  // The line break in front may be what ends a comment, so it goes only when another follows.
  const takesSpaceBefore = endsLine || (previous && !rest.slice(before, item.offset).includes("\n"));
  const removed = takesSpaceBefore
    ? splice(rest, before, endOf(item))
    : splice(rest, item.offset, endOf(item) + (own ? space : 0));
  const dangling = own === undefined && previous ? commaAfter(text, previous) : undefined;
  return dangling === undefined ? removed : splice(removed, dangling, dangling + 1);
}
