// pi supplies its own package to an extension, so it is no dependency.
declare module "@earendil-works/pi-coding-agent" {
  export const VERSION: string;
}
