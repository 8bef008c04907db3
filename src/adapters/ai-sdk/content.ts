// Converts tool outputs and attached files between the AI SDK's format and a session's blocks. If a conversion loses
// information, the SDK's value is recorded as the block's `original`, so that the model gets the same value later.
import { isDeepStrictEqual } from "node:util";
import type { LanguageModelMiddleware } from "ai";
import type { Answer, RecordedBlock } from "../../index.ts";

export type Prompt = Parameters<NonNullable<LanguageModelMiddleware["transformParams"]>>[0]["params"]["prompt"];
type MessagePart<Role> = Extract<Prompt[number], { role: Role; content: unknown[] }>["content"][number];
export type Output = Extract<MessagePart<"tool">, { type: "tool-result" }>["output"];
type Item = Extract<Output, { type: "content" }>["value"][number];

/** Any block, with the fields that are read here. */
interface AnyBlock {
  type: string;
  text?: string;
  title?: string;
  source?: { type: string; data?: string; url?: string; media_type?: string };
  original?: unknown;
}

export const joinText = (content: string | readonly { type: string; text?: string }[]): string =>
  typeof content === "string"
    ? content
    : content.flatMap((part) => (part.type === "text" ? (part.text ?? "") : [])).join("\n");

const toBase64 = (data: string | Uint8Array) =>
  typeof data === "string" ? data : Buffer.from(data).toString("base64");
const cloneAsJson = <T>(value: T): T => JSON.parse(JSON.stringify(value));

/** If Anthropic's API does not accept a file's type, the block is a text placeholder. */
function fileBlock(mediaType: string, source: { data: string } | { url: string }, title?: string): AnyBlock {
  const isImage = "url" in source ? mediaType.startsWith("image/") : /^image\/(png|jpeg|gif|webp)$/.test(mediaType);
  if (!isImage && mediaType !== "application/pdf") return { type: "text", text: `[A file of type ${mediaType}]` };
  return {
    ...(isImage ? { type: "image" } : { type: "document", title }),
    source: "url" in source ? { type: "url", ...source } : { type: "base64", media_type: mediaType, ...source },
  };
}

function itemToBlock(item: Item): AnyBlock {
  if (item.type === "text") return { type: "text", text: item.text };
  if ("data" in item)
    return fileBlock(item.mediaType, { data: item.data }, "filename" in item ? item.filename : undefined);
  if (item.type === "image-url") return fileBlock("image/*", { url: item.url });
  if (item.type === "file-url") return fileBlock(item.mediaType ?? "application/pdf", { url: item.url });
  return { type: "text", text: `[Content of type ${item.type}]` };
}

function blockToItem(block: AnyBlock): Item {
  const { type, text, title: filename, source } = block;
  const [isImage, mediaType] = [type === "image", source?.media_type ?? ""];
  if (source?.url) return { type: isImage ? "image-url" : "file-url", url: source.url };
  if (source?.type !== "base64") return { type: "text", text: text ?? source?.data ?? JSON.stringify(block) };
  const data = source.data ?? "";
  return isImage ? { type: "image-data", data, mediaType } : { type: "file-data", data, mediaType, filename };
}

export function toOutput(result: { content: Answer["content"]; is_error?: boolean; original?: unknown }): Output {
  const { content, is_error, original } = result;
  if (original) return original as Output;
  if (is_error) return { type: "error-text", value: joinText(content) };
  if (typeof content === "string") return { type: "text", value: content };
  return { type: "content", value: content.map(blockToItem) };
}

/** The SDK renames the older `media` item before a provider sees it. */
const upgradeMediaItem = (item: Item | { type: "media"; data: string; mediaType: string }): Item =>
  item.type === "media" ? { ...item, type: item.mediaType.startsWith("image/") ? "image-data" : "file-data" } : item;

function outputToContent(output: Output): Answer["content"] {
  if (output.type === "content") return output.value.map(itemToBlock);
  if (output.type === "execution-denied") return output.reason ?? "The call was denied.";
  return output.type.endsWith("json") ? JSON.stringify(output.value ?? null) : String(output.value);
}

export function toAnswer(raw: Output): Answer {
  // A copy, since the tool may still change the object that it returned.
  const output = cloneAsJson(raw.type === "content" ? { ...raw, value: raw.value.map(upgradeMediaItem) } : raw);
  const [content, isError] = [cloneAsJson(outputToContent(output)), /^(error|execution)-/.test(output.type)];
  const isExact = isDeepStrictEqual(cloneAsJson(toOutput({ content, is_error: isError })), output);
  return { content, isError, original: isExact ? undefined : output };
}

/** Converts a text or file block of a user's message. Other blocks give no parts. */
export function toUserParts({ type, text, title: filename, source, original }: AnyBlock): MessagePart<"user">[] {
  if (original && type !== "tool_result") {
    const part = original as MessagePart<"user"> & { url?: string };
    return [part.url ? ({ ...part, data: new URL(part.url) } as MessagePart<"user">) : part];
  }
  if (type === "text") return [{ type, text: text ?? "" }];
  const mediaType = source?.media_type ?? (type === "image" ? "image/*" : "application/pdf");
  const data = source?.url ? new URL(source.url) : source?.type === "base64" && source.data;
  return data ? [{ type: "file", mediaType, data, filename }] : [];
}

export const toPromptBlocks = (parts: MessagePart<"user">[]): RecordedBlock[] =>
  parts.map((part) => {
    if (part.type === "text") return { type: "text", text: part.text };
    const { data, ...rest } = part;
    const source = data instanceof URL ? { url: data.href } : { data: toBase64(data) };
    const block = fileBlock(part.mediaType, source, part.filename);
    const isExact = block.source && "data" in source && !part.providerOptions && block.title === part.filename;
    return cloneAsJson({ ...block, original: isExact ? undefined : { ...rest, ...source } }) as RecordedBlock;
  });
