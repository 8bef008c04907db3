// Asks for an HTTP user name and password once. Otherwise git would ask again for each connection that a sync makes.
import { runGit } from "../system/git.ts";
import type { Env } from "../workspace/machine-paths.ts";

/** The git options and environment that supply a login. The password never appears on a command line or on disk. */
export interface Login {
  options: string[];
  env: Env;
}

// The helper reads its input first, because an old git dies of SIGPIPE if a helper exits before that.
const HELPER = '!f() { while read -r line; do :; done; test "$1" != get || printf "%s\\n" "$CARRYOVER_GIT_LOGIN"; }; f';

/** Returns the URL that needs a login, if that is why git failed. */
export const urlNeedingLogin = (stderr: string): string | undefined =>
  /^fatal: could not read (?:Username|Password) for '(https?:.*)': /m.exec(stderr)?.[1];

/** Makes git ask on the terminal. Once the login has worked, git offers it to the user's own credential helpers. */
export function askLogin(url: string, gitDir: string, { cwd, env }: { cwd: string; env: Env }): Login | undefined {
  const args = [`--git-dir=${gitDir}`, "credential", "fill"];
  const run = runGit(args, { cwd, env, input: `url=${url}\n\n`, prompt: true, timeoutMs: 0 });
  const fields = run?.ok && run.stdout.match(/^(username|password)=.*/gm);
  if (!fields) return undefined;
  // The helper is registered for this server only, so a redirect cannot send the password elsewhere.
  const origin = url.replace(/\/\/(?:[^/]*@)?([^/]*).*/, "//$1");
  return { options: ["-c", `credential.${origin}.helper=${HELPER}`], env: { CARRYOVER_GIT_LOGIN: fields.join("\n") } };
}
