import { parse } from "smol-toml";
import { valueAt } from "../../../system/files.ts";
import { type CommandSource, toolchainCommands } from "../source.ts";

export const rust: CommandSource = (repository) => {
  const manifest = repository.parsed("Cargo.toml", (text) => parse(text));
  if (!manifest) return [];
  // A workspace that names its default members may have others that do not build everywhere.
  const all = manifest.workspace && !valueAt(manifest, "workspace", "default-members") ? " --workspace" : "";
  const setsClippy = repository.has(/^\.?clippy\.toml$/) || JSON.stringify(manifest).includes('"clippy":');
  return toolchainCommands("Cargo.toml", {
    Build: `cargo build${all}`,
    Test: `cargo test${all}`,
    Lint: setsClippy && `cargo clippy${all}`,
    Format: repository.has(/^\.?rustfmt\.toml$/) && "cargo fmt",
  });
};
