// The usual commands of toolchains whose manifests declare none.
import { valueAt } from "../../../system/files.ts";
import type { Repository } from "../repository.ts";
import { type CommandSource, toolchainCommands } from "../source.ts";

const BUILD_FILE =
  /^(Dockerfile.*|Containerfile|(GNUm|[Mm])akefile|\.?[Jj]ustfile|Taskfile\.ya?ml|\.goreleaser\.ya?ml|.*\.sh|README\.md)$/;

/** Whether a file that builds the project shows that it needs more than the toolchain's usual commands. */
const buildsWith = (repository: Repository, option: RegExp): boolean =>
  [...repository.files(BUILD_FILE), ...repository.files(/\.ya?ml$/, ".github/workflows")].some((name) =>
    option.test(repository.text(name) ?? ""),
  );

export const rust: CommandSource = (repository) => {
  const manifest = repository.toml("Cargo.toml");
  if (
    !manifest ||
    buildsWith(repository, /--features\b|--exclude |cargo \+nightly (build|test)|wasm-pack |trunk build/)
  )
    return [];
  // Tests cannot be run on this machine if the project is always built for another.
  if (/^target ?=/m.test(repository.text(".cargo/config.toml") ?? "")) return [];
  // A workspace that names its default members may have others that do not build everywhere.
  const all = manifest.workspace && !valueAt(manifest, "workspace", "default-members") ? " --workspace" : "";
  return toolchainCommands("Cargo.toml", { Build: `cargo build${all}`, Test: `cargo test${all}` });
};

const hasGo = (folder: Repository, depth: number): boolean =>
  folder.has(/\.go$/) || (depth > 0 && folder.subfolders().some((each) => hasGo(each, depth - 1)));

export const go: CommandSource = (repository) => {
  if (!repository.has(/^go\.mod$/)) return [];
  // A project in another language may have a go.mod only to pin its tools.
  if (/^tool\b/m.test(repository.text("go.mod") ?? "") && !hasGo(repository, 2)) return [];
  if (buildsWith(repository, /-tags\b|go generate (?!\.\/\.\.\.)|GOEXPERIMENT|GOOS=(js|wasip1)/)) return [];
  // A program that embeds a web page does not compile until that is built.
  if ([repository, ...repository.subfolders()].some((folder) => folder.has(/^package\.json$/))) return [];
  return toolchainCommands("go.mod", { Build: "go build ./...", Test: "go test ./..." });
};

export const gradle: CommandSource = (repository) => {
  const [from] = repository.files(/^(build|settings)\.gradle(\.kts)?$/);
  if (!from) return [];
  const tool = repository.has(/^gradlew$/) ? "./gradlew" : "gradle";
  const settings = [from, "gradle/libs.versions.toml"].map(repository.text).join("\n");
  return toolchainCommands(from, {
    Build: `${tool} build`,
    // Kotlin Multiplatform has no task named `test`, and a build's own plugins may apply it out of sight.
    Test: `${tool} ${/multiplatform/i.test(settings) || repository.has(/^(buildSrc|build-logic)$/) ? "check" : "test"}`,
  });
};

export const maven: CommandSource = (repository) => {
  if (!repository.has(/^pom\.xml$/)) return [];
  const tool = repository.has(/^mvnw$/) ? "./mvnw" : "mvn";
  return toolchainCommands("pom.xml", { Build: `${tool} package`, Test: `${tool} test` });
};

export const sbt: CommandSource = (repository) =>
  repository.has(/^build\.sbt$/) ? toolchainCommands("build.sbt", { Build: "sbt compile", Test: "sbt test" }) : [];
