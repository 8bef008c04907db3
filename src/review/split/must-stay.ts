// Finds the reasons why a section's words are needed before, or without, a matching file being opened.
import path from "node:path";
import { shellText } from "../../doctor/evidence/mentions/commands.ts";
import { LIST_MARKER, scanLines, type TextLine } from "../../doctor/lines.ts";
import { createPatternMatcher } from "../../instructions/patterns.ts";
import type { Section } from "../../markdown/sections.ts";
import { escapeRegExp } from "../../system/format.ts";
import { codeSpans, withoutCodeSpans } from "../../text/code-spans.ts";
import { anyOf, wordSet } from "../../text/patterns.ts";
import { splitSentences } from "../../text/sentences.ts";
import { extensionOf, type FileList, findNamedPaths } from "./file-list.ts";
import type { Subject } from "./subject.ts";
import { FILE_TYPES } from "./vocabulary.ts";

/** White space separates the patterns, and `_` stands for a space inside one. */
const anyWord = (words: string): RegExp => anyOf(...Array.from(wordSet(words), (word) => word.replaceAll("_", " ")));

/** A section under such a heading says where things are, or how to do a task that may start anywhere. */
const NEEDED_FIRST = anyWord(`map overview directories key_files locations? entry_points?
  stack commands? setup install(?:ation|ing)? running build(?:ing)? deploy(?:ment|ing)? releas(?:es?|ing) workflows? adding
  creating troubleshooting debugging environment prerequisites requirements versions? dependencies libraries packages tools tooling security`);
/** Under such a heading, a section without subsections, files or folders is about the inside of a file. */
const ARRANGEMENT = anyWord("structure layout organi[sz]ation");
const NAMES_PLACE = /[\w>}*]\/|\w\.[a-z]{1,5}\b(?!\()|\b(?:files?|folders?|director(?:y|ies)|packages?|projects?)\b/i;
/** A contract is also needed by the code on its other side. */
const CONTRACT = anyWord("contracts? protocols?");
/** A tool's settings are in a file that a rule for a language, or for tests, does not match. */
const SETTINGS = anyWord("configs? configur(?:ation|ing) settings");
const PROHIBITS = anyWord(`never don['’]t do_not must_not mustn['’]t should_not shouldn['’]t may_not cannot not_allowed
  forbidden prohibited banned off[-_]limits read-only avoid no`);
/** What an agent can do without opening a matching file, and what is unsafe wherever it happens. */
const GENERAL_ACT =
  anyWord(`run(?:ning)? execute commit(?:s|ted|ting)? push(?:ed|ing)? merge rebase branch(?:es)? deploy(?:ed)?
  publish release install delete remove edit(?:s|ed|ing)? modif(?:y|ied) touch create skip bypass
  disable reset amend overwrite restart kill upload expose leak secrets? credentials?
  passwords? api_keys? pii production prod dependenc(?:y|ies) npm npx yarn pnpm pip git sudo anywhere ever repo repository
  project codebase`);
const GENERAL_ADVICE =
  anyWord(`(?:before|after)_(?:you_)?(?:every_|each_|any_|a_)?(?:commit|push|merg|finish|submit|open)\\w*
  commit_messages? pull_requests? PRs? (?:project|repo|repository)[-_]wide everywhere always_run npm pnpm yarn
  ask_(?:first|before|the_user)
  (?:across|throughout|anywhere_in)_(?:the_|this_|all_)?(?:whole_|entire_)?(?:project|repo|repository|monorepo|codebase|packages|services)
  (?:whole|entire)_(?:project|repo|repository|codebase) all_code (?:all|every|other)_(?:packages?|services?|apps|languages)`);
/** Advice on when to write or run a test is needed while the agent has only the code open. */
const ASKS_FOR_TESTS =
  anyWord(`tdd test[-_](?:driven|first) coverage (?:add|write|include|needs?|requires?|have|with)_(?:\\w+_){0,2}tests?
  (?:every|each|all|any|new)_(?:\\w+_)?(?:features?|changes?|fix(?:es)?|bugs?|functions?|code|functionality|endpoints?) must_pass
  (?:when|what)_(?:not_)?to_(?:add|write|test) (?:minimum|required|mandatory)_tests?
  run(?:ning)?_(?:\\w+_){0,3}(?:tests?|suites?) (?:before|after)_(?:\\w+_){0,2}(?:chang|edit|implement|refactor)\\w*`);
const REFERS_TO_NEIGHBOUR =
  /\b(?:see|as|described|listed|rules?|sections?|table)(?: \w+){0,3} (?:above|below)\b|\((?:above|below)\)/i;
/** The checks here know only English, so a section in another language stays. */
const OTHER_LANGUAGE =
  /[\u0400-\u1fff\u3040-\ud7af]|\b(?:und|nicht|nie|niemals|für|les|pas|jamais|pour|avec|nunca|para|que|los|não|della|niet|het|och|inte)\s/i;
const COMMAND =
  /^(?:\w+=\S* )?(?:\.\/\S+ |\S+\.sh\b|(?:npm|npx|pnpm|yarn|bunx?|deno|node|make|just|task|mise|mage|cargo|go|uvx?|pip3?|poetry|python3?|pytest|ruff|mypy|tox|bundle|rails|rake|bin\/\w+|composer|php|mvn|gradlew?|dotnet|flutter|dart|swift|xcodebuild|mix|docker|kubectl|helm|terraform|git|gh|cd|turbo|nx|bazel|cmake) [\w.-]|[a-z][\w-]*(?: [\w:.-]+){0,3} --?[a-z])/;
const STARTS_WITH_PATH = /^[\s|*[]{0,9}`?[\w.@[\]-]{1,100}(?:\/|\.[a-z]{1,5}\b(?!\())/;
const LEADING_NAME = /^(?:\| )?[*`]{1,3}([\w-]+):?[*`]/;
const NAME_THEN_PATH = /^[\w *]{1,40}[(:][ *]{0,3}`[\w.-]{1,100}\//;
const TREE = /[├└]|^[\s|]*[|`+]-- /;
/** Code in these languages accompanies advice on any kind of file. */
const NOT_THE_SUBJECT = /^(?:|shell|bash|powershell|markdown)$/i;
/** A section with a larger share of commands or of paths is a list of them. */
const MAX_SHARE = 0.4;

function listCommands(lines: TextLine[]): string[] {
  let changeOfFolder = "";
  return lines.flatMap((line) => {
    if (line.fence !== undefined) {
      const command = shellText(line);
      if (command?.startsWith("cd ")) changeOfFolder = command;
      return command && (line.fence || COMMAND.test(command)) ? `${changeOfFolder} ${command}` : [];
    }
    changeOfFolder = "";
    const told = Array.from(
      line.text.matchAll(/\b(?:run|execute):? (?:`([^`]+)`|((?:npm|pnpm|yarn|make|just|cargo|go|pytest)\b.{0,40}))/gi),
      (match) => match[1] ?? match[2] ?? "",
    );
    return [...told, ...codeSpans(line.text).filter((span) => COMMAND.test(span))];
  });
}

/** Only a command that names the section's folder is known not to be for the whole project. */
function hasProjectCommand(lines: TextLine[], { folder }: Subject): boolean {
  const commands = listCommands(lines);
  if (!folder || commands.length > MAX_SHARE * lines.length) return commands.length > 0;
  const namesFolder = new RegExp(`(?<![\\w-])${escapeRegExp(path.posix.basename(folder))}(?![\\w-])`);
  return commands.some((command) => !namesFolder.test(command));
}

function isMap(lines: TextLine[], { byName }: FileList): boolean {
  const isEntry = (text: string): boolean =>
    STARTS_WITH_PATH.test(text) || byName.has(LEADING_NAME.exec(text)?.[1] ?? "") || NAME_THEN_PATH.test(text);
  const entries = lines.filter(({ text, fence }) => !fence && isEntry(text.replace(LIST_MARKER, "")));
  return (
    lines.some(({ text }) => TREE.test(text)) || entries.length >= Math.min(4, Math.max(2, MAX_SHARE * lines.length))
  );
}

/** A list under "Never:" forbids each of its items, so an item is read with its heading and its introduction. */
function hasGeneralProhibition(prose: TextLine[]): boolean {
  const passages: string[] = [];
  for (const [i, { text, heading, intro, line }] of prose.entries()) {
    const continues = !LIST_MARKER.test(text) && !text.startsWith("|") && prose[i - 1]?.line === line - 1;
    const lead = [heading, intro.length < 40 ? intro : ""].filter((one) => PROHIBITS.test(one)).join(" ");
    passages.push(`${continues ? (passages.pop() ?? "") : lead} ${text}`);
  }
  return passages
    .flatMap(splitSentences)
    .some(
      (sentence) =>
        PROHIBITS.test(withoutCodeSpans(sentence).replace(/❌|🚫|⛔/gu, " never ")) && GENERAL_ACT.test(sentence),
    );
}

async function namesOtherFiles(text: string, { kind, patterns }: Subject, list: FileList): Promise<boolean> {
  const matches = await createPatternMatcher(patterns);
  const isCovered = (name: string): boolean =>
    Boolean(matches(name) || (list.sizes.has(name) && (kind === "type" || matches(`${name}/_`))));
  // Settings and documents are named as references, and not as places where the advice applies.
  const named = findNamedPaths(text, list).filter(
    ([name = ""]) => !/\.(?:mdx?|json|toml|ya?ml)$|(?:^|\/)\.\w|\.config\./.test(name),
  );
  const outside = named.filter((names) => !names.some(isCovered));
  return outside.length * 4 > named.length;
}

/** An example in one of the project's languages shows what the advice is for, so the rule must cover such files. */
async function showsOtherLanguage(lines: TextLine[], { patterns }: Subject, { own }: FileList): Promise<boolean> {
  const matches = await createPatternMatcher(patterns);
  const languages = new Set(
    lines.flatMap(({ fence = "" }) => (NOT_THE_SUBJECT.test(fence) ? [] : fence.toLowerCase())),
  );
  return [...languages].some((language) => {
    const files = own.filter((file) => FILE_TYPES.get(language)?.includes(extensionOf(file)));
    return files.length > 0 && !matches(files);
  });
}

/** Looks at the section's own text, without its subsections. */
export async function mustStay(
  { heading, text, children }: Section,
  subject: Subject,
  list: FileList,
): Promise<boolean> {
  const lines = scanLines(text, 1).slice(1);
  const prose = lines.filter(({ fence }) => fence === undefined);
  const words = [heading, ...prose.map((line) => withoutCodeSpans(line.text))].join(" ");
  const topic = heading.replace(/\S+/g, (word) => (word.includes("/") ? "" : word));
  return (
    NEEDED_FIRST.test(topic) ||
    (ARRANGEMENT.test(topic) && (children.length > 0 || NAMES_PLACE.test(text))) ||
    (subject.folder ? CONTRACT : SETTINGS).test(topic) ||
    [GENERAL_ADVICE, REFERS_TO_NEIGHBOUR, OTHER_LANGUAGE].some((pattern) => pattern.test(words)) ||
    (subject.kind === "tests" && ASKS_FOR_TESTS.test(words)) ||
    hasGeneralProhibition([...scanLines(heading, 0), ...prose]) ||
    hasProjectCommand(lines, subject) ||
    isMap(lines, list) ||
    (await showsOtherLanguage(lines, subject, list)) ||
    namesOtherFiles(text, subject, list)
  );
}
