import fs from "node:fs";
import { isWindows } from "./needs.ts";

/** The lines of npm's shim that tell which script it starts. */
const npmShim = (script) =>
  `:find_dp0\r\nSET dp0=%~dp0\r\nSET "_prog=node"\r\nIF EXIST "%dp0%\\node.exe" SET "_prog=%dp0%\\node.exe"\r\n"%_prog%"  "%dp0%\\${script}" %*\r\n`;

/** Writes a CommonJS script as the program `bin/NAME` of a sandbox, and returns its path. On Windows, that is a shim. */
export function addProgram(box, name, script) {
  const file = box.path(`bin/${name}${isWindows ? ".cmd" : ""}`);
  if (isWindows) box.write({ [file]: npmShim(`${name}.cjs`), [`bin/${name}.cjs`]: script, "bin/package.json": {} });
  else box.write({ [file]: `#!${process.execPath}\n${script}`, "bin/package.json": {} });
  fs.chmodSync(file, 0o755);
  return file;
}
