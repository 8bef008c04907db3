import { findByPatterns, type Span } from "./patterns.ts";

export interface Secret extends Span {
  /** Counted from 1. */
  line: number;
}

export const MASK = "[masked]";

/** How each token that secretlint knows begins. Without one of these, the library is neither loaded nor run. */
const TOKEN_START =
  /gh[pousr]_|github_pat_|npm_\w{36}|xox[bpaor]-|xapp-|hooks\.slack|T3BlbkFJ|sk-ant-|lin_api_|SG\.|shp(?:pa|ca|at|ss)_|ops_ey/;

/** The secrets in `text`, in order and without overlaps. */
export async function findSecrets(text: string): Promise<Secret[]> {
  const known = TOKEN_START.test(text) ? await (await import("./secretlint.ts")).findBySecretlint(text) : [];
  const secrets: Secret[] = [];
  let line = 1;
  let lineEnd: number | undefined;
  for (const span of known.concat(findByPatterns(text)).sort((a, b) => a.range[0] - b.range[0])) {
    const last = secrets.at(-1)?.range;
    if (last && span.range[0] < last[1]) {
      last[1] = Math.max(last[1], span.range[1]);
      continue;
    }
    lineEnd ??= text.indexOf("\n");
    for (; lineEnd >= 0 && lineEnd < span.range[0]; line++) lineEnd = text.indexOf("\n", lineEnd + 1);
    secrets.push({ ...span, line });
  }
  return secrets;
}

/** `text` with each secret replaced. Mask before clipping: half a token is no longer recognised. */
export async function maskSecrets(text: string): Promise<string> {
  let masked = "";
  let from = 0;
  for (const { range } of await findSecrets(text)) {
    masked += text.slice(from, range[0]) + MASK;
    from = range[1];
  }
  return masked + text.slice(from);
}
