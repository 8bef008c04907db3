// Asks for an HTTP user name and password once. Left to itself, git would ask at each of a sync's several connections.
import { runGit } from "../system/git.ts";
import type { Env } from "../workspace/places.ts";

/** What makes git use a login: options, and the variable that they read. The password is on no command line or disk. */
export interface Login {
  options: string[];
  env: Env;
}

// It reads its input first: an old git dies of SIGPIPE if a helper exits before that.
const HELPER = '!f() { while read -r line; do :; done; test "$1" != get || printf "%s\\n" "$CARRYOVER_GIT_LOGIN"; }; f';

/** The URL that git wanted a login for, if that is why it failed. */
export const urlNeedingLogin = (stderr: string): string | undefined =>
  /^fatal: could not read (?:Username|Password) for '(https?:.*)': /m.exec(stderr)?.[1];

/** Has git ask on the terminal. The user's own credential helpers are offered the login once it has worked. */
export function askLogin(url: string, gitDir: string, { cwd, env }: { cwd: string; env: Env }): Login | undefined {
  const args = [`--git-dir=${gitDir}`, "credential", "fill"];
  const run = runGit(args, { cwd, env, input: `url=${url}\n\n`, prompt: true, timeoutMs: 0 });
  const fields = run?.ok && run.stdout.match(/^(username|password)=.*/gm);
  if (!fields) return undefined;
  // The helper answers for this host alone, so a redirect cannot take the password elsewhere.
  const origin = url.replace(/\/\/(?:[^/]*@)?([^/]*).*/, "//$1");
  return { options: ["-c", `credential.${origin}.helper=${HELPER}`], env: { CARRYOVER_GIT_LOGIN: fields.join("\n") } };
}
