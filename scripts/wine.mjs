// Runs Windows programs on Linux. Wine gets a throwaway home, and a cached C: drive of its own.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { installOnce } from "./tools.mjs";

/** Wine 8 lacks bcryptprimitives.dll, from which programs written in Rust, such as libsql, need this one function. */
const PROCESS_PRNG = `#include <windows.h>
BOOLEAN NTAPI SystemFunction036(PVOID buffer, ULONG size);
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE buffer, SIZE_T size) { return SystemFunction036(buffer, size); }
`;

const wineEnv = (dir) => ({
  PATH: process.env.PATH,
  HOME: dir,
  LANG: "C.UTF-8",
  WINEPREFIX: path.join(dir, "prefix"),
  WINEDEBUG: "-all",
  // Otherwise Wine offers to download .NET and a browser engine.
  WINEDLLOVERRIDES: "mscoree=;mshtml=",
});

function createPrefix(dir) {
  fs.mkdirSync(dir);
  const run = (program, args, input) => execFileSync(program, args, { env: wineEnv(dir), input, stdio: "pipe" });
  run("wine", ["winecfg", "-v", "win10"]);
  const library = path.join(dir, "prefix/drive_c/windows/system32/bcryptprimitives.dll");
  run("x86_64-w64-mingw32-gcc", ["-shared", "-o", library, "-x", "c", "-", "-ladvapi32"], PROCESS_PRNG);
}

/** Sets Wine up. `driveC` is the folder that is its C: drive, and `run` resolves to a program's exit code. */
export function installWine() {
  const dir = installOnce("wine", createPrefix);
  const driveC = path.join(dir, "prefix/drive_c");
  async function run(args, { cwd, env }) {
    // Windows Node cannot use a Unix pipe as a standard stream, so its output passes through a file.
    const log = path.join(cwd, "output.log");
    const output = fs.openSync(log, "w");
    const child = spawn("wine", args, { cwd, env: { ...wineEnv(dir), ...env }, stdio: ["ignore", output, output] });
    const tail = spawn("tail", ["--lines=+1", "--follow", `--pid=${child.pid}`, log], { stdio: "inherit" });
    const [[code]] = await Promise.all([once(child, "exit"), once(tail, "exit")]);
    return code ?? 1;
  }
  return { driveC, run };
}
