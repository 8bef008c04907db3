// Whether a Markdown file says of itself that a tool writes it, so that an edit would be lost.
import { splitFrontMatter } from "./front-matter.ts";

const HEAD_CHARS = 2000;
const HEAD_LINES = 10;

// recheck-ignore: the input is at most HEAD_CHARS long.
const COMMENT = /<!--[\s\S]*?-->|^\[\/\/\]: #.*/gm;
const GENERATED = "(?:auto[- ]?|automatically |machine[- ])?generated";
const DO_NOT_EDIT =
  "(?:do not|don['’]t|never|must not be|should not be) (?:(?:hand|manually|directly)[- ])?(?:edit|modif|chang)\\w*";
const THIS_FILE = "this (?:file|document|rule|\\w+\\.md)";

const anyOf = (...sources: string[]): RegExp => new RegExp(sources.join("|"), "i");
/** Instructions often speak of other generated files, so prose must plainly mean this one. */
const IN_PROSE = anyOf(
  `${THIS_FILE} (?:is|was|has been|will be|gets) (?:${GENERATED}|(?:automatically )?(?:regenerated|overwritten))`,
  `${DO_NOT_EDIT} ${THIS_FILE} (?:directly|manually|by hand)`,
  `^(?:(?:warning|note|important): )?(?:code )?${GENERATED}(?: file| by| from| ?[-–—.,:;!]).*${DO_NOT_EDIT}(?: ?[-–—.,:;!)]|$| directly| manually| by hand| this)`,
  `^${DO_NOT_EDIT}(?: this file| directly| manually| by hand)?[-–—.,:;!( ]+(?:this is an? |it is )?${GENERATED}(?: file\\b| by| from|\\W*$)`,
  `^(?:this is an? )?${GENERATED} file\\W*$`,
);
const IN_COMMENT = anyOf(
  `^@?(?:this is an? |code )?${GENERATED}(?: file\\b| by| from| with| via|\\W*$)`,
  `${DO_NOT_EDIT}(?: ?[-–—.,:;!()]|$| directly| manually| by hand| ${THIS_FILE})`,
  `${THIS_FILE} is (?:managed|synced|built|compiled) (?:by|from)`,
);
/** The tool writes only a part of the file, or wrote it once. */
const LEAVES_ROOM =
  /^(?:[\w-]+[: ])?(?:begin|start)\b|\b(?:begin|start)\W*$|\b(?:this|generated|managed) (?:section|block|region)\b|\bbetween\b|feel free|edit (?:it )?(?:freely|as needed)|safe to edit/i;

const wordsOf = (text: string): string =>
  text
    .replace(/<!--|-->|^\[\/\/\]: #|[*_`]/g, " ")
    .replace(/\s+/g, " ")
    .replace(/^[^\p{L}@]+/u, "")
    .trim();

/** The comment or line, at the top of the file, that marks it as generated. */
export function generatedMark(text: string): string | undefined {
  const { yaml = "", body } = splitFrontMatter(text);
  const head = body.slice(0, HEAD_CHARS).replace(/\r\n?/g, "\n").trimStart();
  const topLines = head.split(/\n\s*/, HEAD_LINES);
  const comments = [
    ...(yaml.slice(0, HEAD_CHARS).match(/^#.*/gm) ?? []),
    ...(head.match(COMMENT) ?? []).filter((comment) =>
      topLines.some((line) => line.startsWith(comment.split("\n", 1)[0] ?? "")),
    ),
  ];
  const marks = (pattern: RegExp) => (candidate: string) => pattern.test(wordsOf(candidate));
  const aboutWholeFile = (candidate: string): boolean => !marks(LEAVES_ROOM)(candidate);
  const mark =
    comments.filter(aboutWholeFile).find((comment) => marks(IN_COMMENT)(comment) || marks(IN_PROSE)(comment)) ??
    topLines.filter(aboutWholeFile).find(marks(IN_PROSE));
  return mark?.replace(/\s+/g, " ").trim();
}
