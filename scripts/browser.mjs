// Starts `carryover ui` and a browser, for the tests, the benchmark and the screenshot.
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import readline from "node:readline";

/** Each browser's programs, and the options that keep it off the network. */
const BROWSERS = {
  chromium: {
    programs: ["chromium"],
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--no-first-run",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
    ],
  },
  firefox: {
    programs: ["firefox-esr", "firefox"],
    // This channel drives an unpatched Firefox, through WebDriver BiDi.
    channel: "moz-firefox",
    firefoxUserPrefs: {
      // The page's address is numeric, so whatever needs a host name is one of Firefox's own services.
      "network.dns.disabled": true,
      "network.trr.mode": 5,
      "network.proxy.type": 0,
      "network.captive-portal-service.enabled": false,
      "network.connectivity-service.enabled": false,
      "app.normandy.enabled": false,
      "browser.region.update.enabled": false,
      "datareporting.policy.dataSubmissionEnabled": false,
      "dom.push.connection.enabled": false,
      "extensions.update.enabled": false,
      "media.gmp-manager.updateEnabled": false,
    },
  },
};

/**
 * Playwright sends this command for each new context, and Firefox 153 does not know it. No option leaves it out, so
 * this reaches into Playwright. It can go once Firefox ESR has the command.
 */
function skipMediaEmulation(browser) {
  const session = browser._connection.toImpl(browser)._browserSession;
  const send = session.send.bind(session);
  session.send = async (method, params) =>
    method === "emulation.setMediaFeaturesOverride" ? {} : send(method, params);
}

export async function launchBrowser(name = "chromium") {
  const { programs, ...options } = BROWSERS[name];
  const folders = process.env.PATH.split(path.delimiter);
  const executablePath = programs.flatMap((one) => folders.map((dir) => path.join(dir, one))).find(fs.existsSync);
  if (!executablePath) throw new Error(`There is no ${name} on PATH. On Debian: apt-get install ${programs[0]}`);
  const browser = await (await import("playwright-core"))[name].launch({ executablePath, ...options });
  if (name === "firefox") skipMediaEmulation(browser);
  return browser;
}

/** Runs `carryover ui` in a scratch home. `stop` sends Ctrl-C and returns the exit code. */
export async function startUi(scratch, { args = ["--no-open"], ...options } = {}) {
  const child = scratch.start(["ui", ...args], options);
  const exited = once(child, "exit").then(([code]) => code);
  let stderr = "";
  child.stderr.on("data", (text) => (stderr += text));
  const [address] = await Promise.race([once(readline.createInterface(child.stdout), "line"), exited.then(() => [])]);
  if (!address) throw new Error(`carryover ui did not start: ${stderr}`);
  return {
    address,
    stderr: () => stderr,
    stop() {
      child.kill("SIGINT");
      return exited;
    },
  };
}
