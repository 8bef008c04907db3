import { spawnSync } from "node:child_process";

const SET_UP = [
  "ip link set lo up",
  "mount -t tmpfs tmpfs /srv",
  "mkdir /srv/.upper /srv/.work",
  "mount -t overlay overlay -o lowerdir=/etc,upperdir=/srv/.upper,workdir=/srv/.work /etc",
  "rm -rf /etc/claude-code /etc/codex /etc/gemini-cli /etc/opencode",
  'exec "$@"',
].join(" && ");

export const isIsolated = () => process.env.ISOLATED === "1";

/**
 * Runs the calling script again where only loopback exists, /etc and /srv are throwaway, and no host has managed
 * settings. Real clients run nowhere else. It needs Linux, root and iproute2.
 */
export function isolate() {
  if (isIsolated()) return;
  const command = ["--net", "--mount", "sh", "-c", SET_UP, "sh", process.execPath, ...process.argv.slice(1)];
  const { status, error } = spawnSync("unshare", command, { stdio: "inherit", env: { ...process.env, ISOLATED: "1" } });
  if (error) console.error(`Cannot run unshare: ${error.message}`);
  process.exit(status ?? 1);
}
