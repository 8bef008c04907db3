// Scores session search and recall, and fails if any figure is lower than the one reached so far.
// Usage: node checks/recall.mjs FOLDER   (the folder contains the scorers and their data; build first)
import { score } from "./scorer.mjs";

score("score.mjs", "locomo.jsonl", { "any@1": 76.3, "any@5": 93.8, "all@5": 82.8, mrr: 83.6, "passage@5": 78 });
score("score.mjs", "beam-coding.jsonl.gz", {
  "any@1": 47.2,
  "any@5": 77.5,
  "all@5": 44.9,
  mrr: 58.4,
  "passage@5": 75.3,
});
score("score-prompts.mjs", "prompts.jsonl", { found: 78.3, quiet: 94.8, precision: 86.2 });
