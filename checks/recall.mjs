// Scores session search and recall at prompt time, and fails where a figure is more than a point under its target.
//   node checks/recall.mjs FOLDER    (which holds the scorers and their data; build first)
import { score } from "./scorer.mjs";

const SLACK = 1;

score("score.mjs", "locomo.jsonl", { "any@1": 76, "any@5": 94, "passage@5": 76 }, SLACK);
score("score.mjs", "beam-coding.jsonl.gz", { "any@5": 78 }, SLACK);
score("score-prompts.mjs", "prompts.jsonl", { found: 75, quiet: 93, precision: 85 }, SLACK);
