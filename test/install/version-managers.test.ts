// Each "Node" here is a script that notes its use and starts the real one. checks/package.mjs uses real installs.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { CLI } from "../../scripts/scratch.mjs";
import { shellQuote } from "../../src/system/format.ts";
import { sandbox } from "../support/sandbox.ts";
import { LAUNCHER } from "./breakages.ts";

const posixTest = test.skipIf(process.platform === "win32");
const LAYOUTS = {
  nvm: (version) => `home/.nvm/versions/node/v${version}`,
  fnm: (version) => `home/Application Support/fnm/node-versions/v${version}/installation`,
  volta: (version) => `home/.volta/tools/image/node/${version}`,
  "asdf and mise": (version) => `home/.asdf/installs/nodejs/${version}`,
};

function addNode(box, prefix, version) {
  const node = box.path(`${prefix}/bin/node`);
  const preload = `data:text/javascript,process.execPath=${encodeURIComponent(JSON.stringify(node))}`;
  box.write({
    [node]: `#!/bin/sh
      [ "$1" = --version ] && echo v${version} && exit
      echo "${version} $1" > ${shellQuote(box.path("ran"))}
      exec ${shellQuote(process.execPath)} --import ${shellQuote(preload)} "$@"`,
  });
  fs.chmodSync(node, 0o755);
  return node;
}

function addPackage(box, prefix) {
  const root = box.path(`${prefix}/lib/node_modules/carryover`);
  fs.cpSync(path.dirname(CLI), `${root}/dist`, { recursive: true, filter: (file) => !/(\.cache|types)$/.test(file) });
  box.write({ [`${root}/package.json`]: { type: "module" } });
  box.link(`${root}/node_modules/libsql`, path.join(import.meta.dirname, "../../node_modules/libsql"));
  box.link(`${prefix}/bin/carryover`, `${root}/dist/cli.js`);
  fs.chmodSync(`${root}/dist/cli.js`, 0o755);
  return `${root}/dist/cli.cjs`;
}

const run = (box, command, args, PATH = "/nowhere") =>
  spawnSync(command, args, { cwd: box.cwd, env: { ...box.env, PATH }, encoding: "utf8" });
const install = (box, node, cli) => expect(run(box, node, [cli, "install", "gemini"]).stderr).toBe("");
const remove = (box, name) => fs.rmSync(box.path(name), { recursive: true });

/** Returns the version of Node and the file that the launcher ran, or else its message. */
function launch(box, PATH, args = ["--version"]) {
  const { status, stderr } = run(box, "/bin/sh", [box.path(LAUNCHER), ...args], PATH);
  return status === 0 ? box.read("ran").trim() : stderr;
}

posixTest.each(Object.keys(LAYOUTS))("%s: the highest other Node, or the PATH's, replaces a removed one", (name) => {
  const box = sandbox();
  const at = LAYOUTS[name];
  for (const version of ["9.11.2", "18.20.8", "20.9.0", "20.19.0", "21.7.3", "22.2.0", "24.1.0"])
    addNode(box, at(version), version);
  const PATH = path.dirname(addNode(box, "elsewhere", "26.0.0"));
  install(box, addNode(box, at("22.14.0"), "22.14.0"), CLI);
  for (const version of ["22.14.0", "24.1.0", "20.19.0"]) {
    expect(launch(box, PATH)).toContain(`${version} `);
    remove(box, at(version));
  }
  expect(launch(box, PATH)).toContain("26.0.0 ");
  expect(launch(box, box.path(`${at("18.20.8")}/bin`))).toContain("found no Node");
});

posixTest("Homebrew's Node is followed through an upgrade", () => {
  const box = sandbox();
  box.link("brew/opt/node", "../Cellar/node/24.1.0");
  install(box, addNode(box, "brew/Cellar/node/24.1.0", "24.1.0"), CLI);
  addNode(box, "brew/Cellar/node/26.0.0_1", "26.0.0");
  fs.unlinkSync(box.path("brew/opt/node"));
  box.link("brew/opt/node", "../Cellar/node/26.0.0_1");
  expect(launch(box)).toContain("26.0.0 ");
});

posixTest("a package that goes with its Node is replaced by a newer install, or else by the spare copy", () => {
  const box = sandbox();
  const [first, second] = [LAYOUTS.nvm("22.14.0"), LAYOUTS.nvm("24.1.0")];
  addNode(box, second, "24.1.0");
  install(box, addNode(box, first, "22.14.0"), addPackage(box, first));
  // Uninstalling the package alone is deliberate.
  remove(box, `${first}/lib`);
  expect(launch(box)).toContain("no longer at");

  remove(box, first);
  const spare = `24.1.0 ${box.path("home/.carryover/spare-carryover/dist/cli.cjs")}`;
  expect(launch(box, undefined, ["remember", "Fire at cone six"])).toBe(spare);
  addPackage(box, "other");
  expect(launch(box, box.path("other/bin"))).toContain(`${box.path("other/bin")}/../lib`);
  expect(launch(box, undefined, ["install", "gemini"])).toBe(spare);
  expect(launch(box, undefined, ["uninstall", "--yes"])).toBe(spare);
  expect(box.exists("home/.carryover/spare-carryover")).toBe(false);
});

posixTest("a repository cannot choose the Node or the package that replaces a removed one", () => {
  const box = sandbox();
  const first = LAYOUTS.nvm("22.14.0");
  install(box, addNode(box, first, "22.14.0"), addPackage(box, first));
  remove(box, first);
  const own = addNode(box, "repo", "30.0.0");
  box.write({
    "repo/bin/carryover": "#!/bin/sh",
    "repo/lib/node_modules/carryover/dist/cli.cjs": "",
    "repo/.tool-versions": `nodejs path:${box.cwd}`,
    "shims/node": `#!/bin/sh
      [ -f .tool-versions ] && exec ${shellQuote(own)} "$@"
      exec ${shellQuote(addNode(box, "default", "24.1.0"))} "$@"`,
  });
  for (const file of ["repo/bin/carryover", "shims/node"]) fs.chmodSync(box.path(file), 0o755);
  const spare = `24.1.0 ${box.path("home/.carryover/spare-carryover/dist/cli.cjs")}`;
  expect(launch(box, box.path("shims"))).toBe(spare);
  expect(launch(box, `./bin:${box.path("default/bin")}`)).toBe(spare);
});

posixTest("doctor reports a spare copy that an upgrade left behind, and install replaces it", () => {
  const box = sandbox();
  const prefix = LAYOUTS.nvm("22.14.0");
  const [node, cli] = [addNode(box, prefix, "22.14.0"), addPackage(box, prefix)];
  const findings = () => JSON.parse(run(box, node, [cli, "doctor", "--json"]).stdout);
  install(box, node, cli);
  fs.appendFileSync(cli, "// The next version.\n");
  expect(findings()).toMatchObject([{ code: "old-install", path: box.path("home/.carryover/spare-carryover") }]);
  install(box, node, cli);
  expect(findings()).toEqual([]);
});

test("a Node that is too old is named as the cause, and does not make a hook block the prompt", () => {
  const box = sandbox({ "old-node.cjs": "delete process.getBuiltinModule" });
  const runOld = (...args) => run(box, process.execPath, ["--require", box.path("old-node.cjs"), CLI, ...args]);
  const stderr = expect.stringMatching(/Node \S+ is too old/);
  expect(runOld("search", "kiln")).toMatchObject({ status: 2, stdout: "", stderr });
  expect(runOld("hook", "codex")).toMatchObject({ status: 0, stdout: "", stderr });
});
