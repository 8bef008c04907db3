// What Cursor writes for a session: a transcript, and rows in the editor's database. See write.mjs for the steps.
import Database from "libsql";

const APPLICATION_DATA = { win32: "AppData/Roaming", darwin: "Library/Application Support" }[process.platform];
export const CURSOR_DATABASE = `${APPLICATION_DATA ?? ".config"}/Cursor/User/globalStorage/state.vscdb`;

function format(step) {
  const line = (role, part) => [{ role, message: { content: [part] } }];
  const say = (role, text) => line(role, { type: "text", text });
  const call = (name, input) => line("assistant", { type: "tool_use", name, input });
  if (step.user) return say("user", `<user_query>\n${step.user}\n</user_query>`);
  if (step.assistant) return [...say("assistant", step.assistant), { type: "turn_ended", status: "success" }];
  if (step.thought) return say("assistant", "[REDACTED]");
  if (step.run) return call("Shell", { command: step.run });
  if (step.edit) return call("Write", { path: step.edit, contents: step.content });
  if (step.read) return call("Read", { path: step.read });
  return [];
}

export const cursorLog = ({ id, cwd, parent }) => ({
  file: `.cursor/projects/${cwd.match(/[a-z\d]+/gi).join("-")}/agent-transcripts/${parent ? `${parent}/subagents` : id}/${id}.jsonl`,
  opening: [],
  format,
});

function toBubble(step) {
  const result = JSON.stringify({ output: step.output ?? "", exitCodeV2: step.exit });
  const call = (name, params) => ({
    type: 2,
    toolFormerData: { name, status: "completed", params: JSON.stringify(params), result },
  });
  if (step.user) return { type: 1, text: step.user, images: step.image ? [{ data: step.image }] : [] };
  if (step.assistant) return { type: 2, text: step.assistant };
  if (step.thought) return { type: 2, text: "", thinking: { text: step.thought } };
  if (step.run) return call("run_terminal_command_v2", { command: step.run });
  if (step.edit) return call("edit_file_v2", { relativeWorkspacePath: step.edit, streamingContent: step.content });
  if (step.read) return call("read_file_v2", { targetFile: step.read });
  if (step.search) return call("mcp-carryover-search", { query: step.search });
  return { type: 2, text: "" };
}

const quote = (text) => `'${text.replaceAll("'", "''")}'`;

/** Stores each value as JSON. Like the editor, it leaves a row alone unless its value has changed. */
export function putCursorRows(file, rows) {
  const database = new Database(file);
  database.exec(`PRAGMA synchronous = OFF;
    CREATE TABLE IF NOT EXISTS cursorDiskKV (key TEXT UNIQUE ON CONFLICT REPLACE, value BLOB); BEGIN`);
  for (const [name, value] of Object.entries(rows)) {
    const [key, json] = [quote(name), quote(JSON.stringify(value))];
    database.exec(`INSERT INTO cursorDiskKV SELECT * FROM (SELECT ${key} AS key, ${json} AS value) AS new
      WHERE NOT EXISTS (SELECT 1 FROM cursorDiskKV WHERE key = new.key AND value = new.value)`);
  }
  database.exec("COMMIT");
  database.close();
  return file;
}

/** `steps` has each step together with its id and its time. */
export function cursorRows({ id, cwd, at, title, parent }, steps) {
  const bubbles = steps.map(([step, place]) => ({ ...toBubble(step), bubbleId: place.id, createdAt: place.at }));
  return {
    ...Object.fromEntries(bubbles.map((bubble) => [`bubbleId:${id}:${bubble.bubbleId}`, bubble])),
    [`composerData:${id}`]: {
      composerId: id,
      name: title,
      createdAt: Date.parse(at),
      workspaceIdentifier: { uri: { scheme: "file", fsPath: cwd } },
      subagentInfo: parent && { parentComposerId: parent },
      fullConversationHeadersOnly: bubbles.map(({ bubbleId, type }) => ({ bubbleId, type })),
    },
  };
}
