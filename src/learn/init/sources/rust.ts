import { parse } from "smol-toml";
import { listed, type Source } from "../source.ts";

export const rust: Source = (repository) => {
  const manifest = repository.parsed("Cargo.toml", (text) => parse(text));
  if (!manifest) return [];
  const all = manifest.workspace ? " --workspace" : "";
  const setsClippy = repository.has(/^\.?clippy\.toml$/) || JSON.stringify(manifest).includes('"clippy":');
  return listed("Cargo.toml", {
    Build: `cargo build${all}`,
    Test: `cargo test${all}`,
    Lint: setsClippy && `cargo clippy${all}`,
    Format: repository.has(/^\.?rustfmt\.toml$/) && "cargo fmt",
  });
};
