// The package's main module also loads its stream and HTTP helpers, which a host should not pay for.
declare module "logfmt/lib/stringify.js" {
  export function stringify(data: Record<string, string>): string;
}
