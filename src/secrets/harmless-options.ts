// `-p` gives a password to programs such as mysql, and may do so to any unknown one. To these it does not.

const CARGO = String.raw`cargo(?: \+[\w.-]{1,40})? (?:(?:test|bench|nextest run)(?: \w[\w:]{0,60})?|build|check|clippy|run|doc|fmt|fix|clean|tree|update|publish|package|llvm-cov)`;
const OTHERS = `mkdir|cp|scp|unzip|tsc|npx|pytest|mypy|gradlew?|nix-shell|clang-tidy|git (?:log|show|diff|add)|go (?:build|test)|nx run-many|docker[ -]compose`;
/** Only options may stand between the program and `-p`, since any other word may be another program. */
const OPTIONS = String.raw`(?: --?[A-Za-z][\w-]{0,40}(?:[ =]\w[\w.,/:@-]{0,80})?){0,12}`;
// recheck-ignore: it sees only `LOOK_BACK` characters.
const BEFORE_NAME = new RegExp(
  String.raw`(?<![\w-])(?:(?:${CARGO}|${OTHERS})${OPTIONS} -p|mvnw?(?: (?:clean|compile|test|package|verify|install)){0,3}${OPTIONS} -P) ["']?$`,
);
const BEFORE_PORTS = / -p ["']?$/;
const PORTS = /^(?:[\d.]{7,15}:)?\d{1,5}:\d{1,5}(?:\/(?:tcp|udp))?$/;
const LOOK_BACK = 300;

/** Whether the value that starts at `start` is a package, a path, a profile or a pair of ports given with `-p`. */
export function isHarmlessOption(text: string, start: number, value: string): boolean {
  const before = text.slice(Math.max(0, start - LOOK_BACK), start);
  return BEFORE_NAME.test(before) || (BEFORE_PORTS.test(before) && PORTS.test(value));
}
