import { type CommandSource, toolchainCommands } from "../source.ts";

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
  return toolchainCommands("pom.xml", {
    Build: `${tool} package`,
    Test: `${tool} test`,
  });
};

export const sbt: CommandSource = (repository) =>
  repository.has(/^build\.sbt$/) ? toolchainCommands("build.sbt", { Build: "sbt compile", Test: "sbt test" }) : [];
