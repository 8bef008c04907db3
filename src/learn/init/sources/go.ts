import { listed, type Source } from "../source.ts";

export const go: Source = (repository) => {
  if (!repository.has(/^go\.mod$/)) return [];
  return listed("go.mod", {
    Build: "go build ./...",
    Test: "go test ./...",
    Lint: repository.has(/^\.golangci\.(ya?ml|toml|json)$/) && "golangci-lint run",
  });
};
