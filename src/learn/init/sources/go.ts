import type { Repository } from "../repository.ts";
import { type CommandSource, toolchainCommands } from "../source.ts";

export const go: CommandSource = (repository) => {
  if (!repository.has(/^go\.mod$/)) return [];
  // A project in another language may have a go.mod only to pin its tools.
  const hasGo = (folder: Repository, depth: number): boolean =>
    folder.has(/\.go$/) || (depth > 0 && folder.subfolders().some((each) => hasGo(each, depth - 1)));
  if (/^tool\b/m.test(repository.text("go.mod") ?? "") && !hasGo(repository, 2)) return [];
  return toolchainCommands("go.mod", {
    Build: "go build ./...",
    Test: "go test ./...",
    Lint: repository.has(/^\.golangci\.(ya?ml|toml|json)$/) && "golangci-lint run",
  });
};
