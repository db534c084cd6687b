// pi supplies its own package to an extension, so it is no dependency.
declare module "@earendil-works/pi-coding-agent" {
  export const VERSION: string;
}

declare module "@earendil-works/pi-tui" {
  export function parseKey(data: string): string | undefined;
  export function wrapTextWithAnsi(text: string, width: number): string[];
}
