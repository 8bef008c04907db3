import fs from "node:fs";

let calls = 0;

/** Records a tool call as if the model had made it, and runs it. */
export function call(session, name, input, options = {}) {
  const [made] = session.reply({ content: [{ type: "tool_use", id: `toolu_${++calls}`, name, input }] });
  return session.run(made, options);
}

export async function exchange(session, prompt, answer = "ok") {
  await session.prompt(prompt);
  session.reply(answer);
}

export const messagesAsText = (session) => JSON.stringify(session.messages());

export const readRecords = (file) =>
  fs
    .readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

export const agentFile = (name, fields = "") =>
  `---\nname: ${name}\ndescription: Helps\n${fields}\n---\nYou are the ${name}.\n`;

export const hook = (command, more = {}, matcher = "") => [{ matcher, hooks: [{ type: "command", command, ...more }] }];
