// The text of the script that hosts run. It must go on working when a version manager removes the Node that wrote it.
import { CLI_FILE, COMMONJS_CLI_FILE } from "../system/cli-file.ts";
import { CarryoverError } from "../system/errors.ts";
import { isFile } from "../system/files.ts";
import { shellQuote } from "../system/format.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { SPARE_FOLDER } from "./spare-copy.ts";

/**
 * Looks for a Node that is new enough: first among the version manager's others, from the highest major version down,
 * and then on the PATH. Hooks run in a repository, so the PATH is searched from the root folder. Otherwise a relative
 * folder in it, or a shim that obeys the project's `.tool-versions`, would let the repository choose the program.
 */
const FIND_NODE = `is_supported() {
  case $("$node" --version 2>/dev/null </dev/null) in
    v22.[012].*) ;;
    v20.19.* | v20.[2-9]?.* | v2[2-9].* | v[3-9]?.*) return 0 ;;
  esac
  return 1
}
find_node() {
  for rest in bin/node installation/bin/node; do
    version=\${node%/$rest}
    case \${version##*/} in [0-9]*.*.* | v[0-9]*.*.*)
      for other in "\${version%/*}"/*.*.*/$rest; do set -- "$other" "$@"; done
    esac
  done
  for node; do is_supported && return; done
  node=$(cd / && node -p process.execPath 2>/dev/null </dev/null) && is_supported && return
  echo "carryover found no Node that is new enough." >&2
  exit 1
}`;

/** The package may have gone with its Node. A copy that the user has installed since then comes before the spare one. */
const FIND_PACKAGE = `find_package() {
  for bin in "$(cd / && command -v carryover)" "$node"; do
    other=\${bin%/*}/../lib/node_modules/carryover/dist/cli.cjs
    case $bin in /*) [ -f "$other" ] && cli=$other && return; esac
  done
  other=$CARRYOVER_HOME/${SPARE_FOLDER}/dist/cli.cjs
  [ -f "$other" ] && cli=$other
}`;

/** Homebrew deletes a version's folder at each upgrade, or the libraries that it needs, and keeps a link to the new one. */
function findLastingNode(): string {
  const link = process.execPath.replace(/\/Cellar\/(node(?:@\d+)?)\/[^/]+\/bin\/node$/, "/opt/$1/bin/node");
  return isFile(link) ? link : process.execPath;
}

export function renderLauncher({ dataDir }: Workspace): string {
  if (/[\\/](_npx|dlx)[\\/]/.test(CLI_FILE)) {
    throw new CarryoverError("bad-input", "This copy of carryover is in a package runner's temporary cache.", {
      hint: "Install it with `npm install --global`, and run `carryover install` from there.",
    });
  }
  return `#!/bin/sh
# Written by \`carryover install\`. Run that again after moving carryover or Node.
node=${shellQuote(findLastingNode())}
cli=${shellQuote(COMMONJS_CLI_FILE)}
export CARRYOVER_HOME=${shellQuote(dataDir)} CARRYOVER_LAUNCHER="$0"
# The first would slow each start, and the second is meant for the project's own programs.
unset NODE_EXTRA_CA_CERTS NODE_OPTIONS
${FIND_NODE}
${FIND_PACKAGE}
[ -x "$node" ] || { find_node; [ -f "$cli" ] || find_package; }
[ -f "$cli" ] || { echo "carryover is no longer at $cli. Run 'carryover install' again." >&2; exit 1; }
exec "$node" "$cli" "$@"
`;
}
