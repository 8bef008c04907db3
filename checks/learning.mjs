// Scores `learn` on labelled histories, and fails under the targets.
//   node checks/learning.mjs FOLDER    (which holds score-learning.mjs and corrections.jsonl)
import { score } from "./scorer.mjs";

score("score-learning.mjs", "corrections.jsonl", { found: 55, precision: 80 });
