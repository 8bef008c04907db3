// Runs a hook of type `http`. The payload is posted to its URL, and the response is read like a command's output.
import { errorMessage } from "../../system/errors.ts";
import type { HookInput, HookOutput, HttpHookRequest } from "./hook-settings.ts";

/** Whether `text` matches `pattern`, in which `*` matches any characters. */
function matchesWildcard(pattern: string, text: string): boolean {
  const [first = "", ...rest] = pattern.split("*");
  const last = rest.pop();
  if (last === undefined) return text === first;
  let at = first.length;
  for (const part of rest) {
    const found = text.indexOf(part, at);
    if (found < 0) return false;
    at = found + part.length;
  }
  return text.startsWith(first) && text.slice(at).endsWith(last);
}

export async function runHttpHook(request: HttpHookRequest, seconds: number, input: HookInput): Promise<HookOutput> {
  const { url, headers, variables, allowedUrls } = request;
  const { env, payload, signal } = input;
  const failed = (stderr: string): HookOutput => ({ status: null, stdout: "", stderr });
  if (allowedUrls?.some((pattern) => matchesWildcard(pattern, url)) === false)
    return failed("allowedHttpHookUrls does not list its URL");
  const expand = (value: string): string =>
    value.replace(/\$\{(\w+)\}|\$(\w+)/g, (_, braced, bare) =>
      variables.includes(braced ?? bare) ? (env[braced ?? bare] ?? "").replace(/[\r\n\0]/g, "") : "",
    );
  const timeout = AbortSignal.timeout(Math.ceil(seconds * 1000));
  try {
    const sent = new Headers({ "content-type": "application/json" });
    for (const [name, value] of Object.entries(headers)) sent.set(name, expand(String(value)));
    const response = await fetch(url, {
      method: "POST",
      headers: sent,
      body: payload,
      // A redirect would send the payload and the headers to a URL that the settings do not list.
      redirect: "manual",
      signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
    });
    const stdout = await response.text();
    return response.ok ? { status: 0, stdout, stderr: "" } : failed(`its server answered ${response.status}`);
  } catch (error) {
    return failed(timeout.aborted ? `it took over ${seconds} s` : errorMessage(error));
  }
}
