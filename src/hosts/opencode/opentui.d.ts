// opencode supplies these to a terminal plugin, so they are no dependencies.
declare module "@opentui/solid" {
  export function createElement(tag: "box" | "text" | "textarea"): object;
  export function setProp(element: object, name: string, value: unknown): void;
  export function insert(element: object, children: () => unknown): void;
}

declare module "solid-js" {
  export function createSignal<T>(value: T): [() => T, (value: T) => void];
}
