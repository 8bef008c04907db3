import fs from "node:fs";
import { platform } from "./platform.ts";

export interface RunningProcess {
  parent: number;
  /** The words of its command line. Where only `ps` can tell, an argument with spaces counts as several. */
  words: string[];
  hasTerminal: boolean;
}

function readFromProc(pid: number): RunningProcess {
  const stat = fs.readFileSync(`/proc/${pid}/stat`, "utf8");
  return {
    parent: Number(stat.slice(stat.lastIndexOf(")")).split(" ")[2]),
    words: fs.readFileSync(`/proc/${pid}/cmdline`, "utf8").split("\0"),
    hasTerminal: /^\/dev\/(?:pts\/|tty)/.test(fs.readlinkSync(`/proc/${pid}/fd/0`)),
  };
}

function readFromPs(pid: number): RunningProcess {
  const { execFileSync } = process.getBuiltinModule("node:child_process");
  const line = execFileSync("/bin/ps", ["-o", "ppid=,tty=,args=", "-p", `${pid}`], { encoding: "utf8", timeout: 1000 });
  const [parent, terminal = "?", ...words] = line.trim().split(/\s+/);
  return { parent: Number(parent), words, hasTerminal: !terminal.startsWith("?") };
}

/** Finds the nearest of this process's last few ancestors that matches. On Windows it finds none. */
export function findAncestor(matches: (words: string[]) => boolean): RunningProcess | undefined {
  const { processTable } = platform();
  try {
    for (let [pid, left] = [process.ppid, 4]; pid > 1 && left > 0 && processTable; left--) {
      const found = processTable === "/proc" ? readFromProc(pid) : readFromPs(pid);
      if (matches(found.words)) return found;
      pid = found.parent;
    }
  } catch {
    // The ancestor has exited, or belongs to another user.
  }
  return undefined;
}
