// Detects a notice that a tool generates a Markdown file, in which case an edit to the file would be lost.
import { splitFrontMatter } from "./front-matter.ts";
import { withLineFeeds } from "./lines.ts";

const HEAD_CHARS = 2000;
const HEAD_LINES = 10;

// recheck-ignore: the input is at most HEAD_CHARS long.
const COMMENT = /<!--[\s\S]*?-->|^\[\/\/\]: #.*/gm;
const GENERATED = "(?:auto[- ]?|automatically |machine[- ])?generated";
const DO_NOT_EDIT =
  "(?:do not|don['’]t|never|must not be|should not be) (?:(?:hand|manually|directly)[- ])?(?:edit|modif|chang)\\w*";
const THIS_FILE = "this (?:file|document|rule|\\w+\\.md)";
const WILL_BE_LOST = "(?:will|may|would) (?:be|get) (?:lost|overwritten|discarded|reverted|replaced)";
/** "Generated automatically" in Chinese, Japanese, Korean, Russian, German, French, Spanish and Portuguese. */
const GENERATED_IN_OTHER_LANGUAGES =
  "自[动動]生成|자동 ?생성|сгенерирован|автоматически создан|automatisch (?:generiert|erzeugt)|générée? automatiquement|ge(?:ne)?rad[oa] autom[aá]ticamente";
const FILE_IN_OTHER_LANGUAGES = "文件|ファイル|파일|файл|datei|fichier|archivo|arquivo";

const joinPatterns = (...sources: string[]): RegExp => new RegExp(sources.join("|"), "i");
/** Instructions often mention other generated files, so a notice in prose must clearly refer to this file. */
const IN_PROSE = joinPatterns(
  `${THIS_FILE} (?:is|was|has been|will be|gets) (?:${GENERATED}|(?:automatically )?(?:regenerated|overwritten))`,
  `${DO_NOT_EDIT} ${THIS_FILE} (?:directly|manually|by hand)`,
  `^(?:(?:warning|note|important): )?(?:code )?${GENERATED}(?: file| by| from| ?[-–—.,:;!]).*${DO_NOT_EDIT}(?: ?[-–—.,:;!)]|$| directly| manually| by hand| this)`,
  `^${DO_NOT_EDIT}(?: this file| directly| manually| by hand)?[-–—.,:;!( ]+(?:this is an? |it is )?${GENERATED}(?: file\\b| by| from|\\W*$)`,
  `^(?:this is an? )?${GENERATED} file\\W*$`,
  `(?:edits|changes|modifications) (?:made )?(?:here|(?:to|in) ${THIS_FILE}) ${WILL_BE_LOST}`,
  `^${GENERATED} (?:by|from) .*(?:edits|changes) ${WILL_BE_LOST}`,
);
const IN_COMMENT = joinPatterns(
  `^@?(?:this is an? |code )?${GENERATED}(?: file\\b| by| from| with| via|\\W*$)`,
  `${DO_NOT_EDIT}(?: ?[-–—.,:;!()]|$| directly| manually| by hand| ${THIS_FILE})`,
  `${THIS_FILE} is (?:managed|synced|built|compiled) (?:by|from)`,
  `(?:edits|changes|modifications) ${WILL_BE_LOST}`,
  `(?:^|(?:${FILE_IN_OTHER_LANGUAGES}).{0,30})(?:${GENERATED_IN_OTHER_LANGUAGES})`,
);
/** These notices say that a tool writes the rest of the file, which is where a new line would go. */
const REST_IS_GENERATED = joinPatterns(
  `${DO_NOT_EDIT} (?:anything )?(?:below|after|past) this (?:line|point|comment)`,
  `(?:everything|content|all) (?:below|after)(?: this (?:line|point|comment))? (?:(?:is|gets) ${GENERATED}|${WILL_BE_LOST})`,
);
/** These notices say that the tool writes only a part of the file, or wrote it only once. */
const ALLOWS_EDITS =
  /^(?:[\w-]+[: ])?(?:begin|start)\b|\b(?:begin|start)\W*$|\b(?:this|generated|managed) (?:section|block|region)\b|\bbetween\b|feel free|edit (?:it )?(?:freely|as needed)|safe to edit/i;

const stripMarkup = (text: string): string =>
  text
    .replace(/<!--|-->|^\[\/\/\]: #|[*_`]/g, " ")
    .replace(/\s+/g, " ")
    .replace(/^[^\p{L}@]+/u, "")
    .trim();

/** A later comment could end a generated part, so only the last one can mark the rest of the file. */
function lastComment(body: string): string[] {
  const at = body.lastIndexOf("\n<!--");
  return body.slice(at + 1, at + HEAD_CHARS).match(/^<!--[\s\S]*?-->/) ?? [];
}

/** Returns the comment or line that says that the whole file, or the rest of it, is generated. */
export function findGeneratedNotice(text: string): string | undefined {
  const { yaml = "", body } = splitFrontMatter(text);
  const head = withLineFeeds(body.slice(0, HEAD_CHARS)).trimStart();
  const topLines = head.split(/\n\s*/, HEAD_LINES);
  const comments = [
    ...(yaml.slice(0, HEAD_CHARS).match(/^#.*/gm) ?? []),
    ...(head.match(COMMENT) ?? []).filter((comment) =>
      topLines.some((line) => line.startsWith(comment.split("\n", 1)[0] ?? "")),
    ),
  ];
  const matches = (pattern: RegExp) => (candidate: string) => pattern.test(stripMarkup(candidate));
  const aboutWholeFile = (candidate: string): boolean => !matches(ALLOWS_EDITS)(candidate);
  const notice =
    comments.filter(aboutWholeFile).find((comment) => matches(IN_COMMENT)(comment) || matches(IN_PROSE)(comment)) ??
    topLines.filter(aboutWholeFile).find(matches(IN_PROSE)) ??
    lastComment(body).find(matches(REST_IS_GENERATED));
  return notice?.replace(/\s+/g, " ").trim();
}
