// The prefix that tells a global note from a project's note of the same name. The page bundles this file.
export const GLOBAL_PREFIX = "global:";

export const withoutPrefix = (name: string): string =>
  name.startsWith(GLOBAL_PREFIX) ? name.slice(GLOBAL_PREFIX.length) : name;
