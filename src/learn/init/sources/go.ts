import { type CommandSource, toolchainCommands } from "../source.ts";

export const go: CommandSource = (repository) => {
  if (!repository.has(/^go\.mod$/)) return [];
  return toolchainCommands("go.mod", {
    Build: "go build ./...",
    Test: "go test ./...",
    Lint: repository.has(/^\.golangci\.(ya?ml|toml|json)$/) && "golangci-lint run",
  });
};
