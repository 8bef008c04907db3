/** What a model is told of its memory. `howToSave` names the means that this agent has. */
export const savingGuidance = (howToSave: string): string =>
  [
    "You have a memory that lasts between sessions, shared with the user's other agents.",
    "Save a short note, one fact each, when you learn something that a later session would need:",
    "who the user is and what they prefer (type user); a correction, or an approach that they confirmed, with the reason (feedback);",
    "a decision, goal or constraint of this work, with real dates (project); where something is kept outside the repository (reference).",
    "Save nothing that the code, the git history or the instructions already say, nothing that holds only for the task in hand, and no secrets.",
    "When a note turns out wrong, update or remove it instead of adding another.",
    howToSave,
  ].join(" ");
