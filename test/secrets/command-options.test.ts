import { expect, test } from "vitest";
import { maskSecrets } from "../../src/secrets/index.ts";

test.each([
  "cargo test -p k8s-pb-jwt",
  "Run `cargo +nightly nextest run --release -p rkyv_dyn_qcqp`.",
  "cargo test parses_input -p k8s-pb-jwt",
  "cargo test --features gzip -p my-crate2",
  "cargo test -p mongodb -p core-v2x",
  "docker login && cargo build -p base64url2",
  "mkdir -p Xk7qzW2vbn9Lp",
  "unzip -p app-v2.zip a",
  "./mvnw verify -P jdk11-gwt2x",
  "docker run --name mongo -p 27017:27017/tcp mongo",
])("-p gives no password in %j", async (text) => {
  expect(await maskSecrets(text)).toBe(text);
});

test.each([
  "./deploy -p @@",
  "cargo run -p k8s-pb-jwt -- -p @@",
  "cargo test && mysql -u root -p@@",
  "I ran cargo test and then sshpass -p @@ ssh box",
  "cargo build\nsshpass -p @@ ssh box",
  "mkdir -p out; docker login -u app -p @@",
  "Install cargo and sshpass -p @@",
  "npx some-client -p @@",
  "docker run --rm mysql -p@@",
  "docker compose exec db mongosh -p @@",
  "unzip -P @@ a.zip",
  "my-cp -p @@",
])("-p gives a password in %j", async (around) => {
  expect(await maskSecrets(around.replace("@@", "Xk7qzW2vbn9Lp"))).toBe(around.replace("@@", "[masked]"));
});
