import type { Lexer, Token } from "marked";

export interface Block {
  token: Token;
  start: number;
  end: number;
}

const MAX_NESTING = 64;

/** The lexer parses each level of lists and quotations again, so deep nesting would be very slow. */
function limitNesting(lexer: Lexer): void {
  const blockTokens = lexer.blockTokens.bind(lexer);
  let depth = 0;
  lexer.blockTokens = ((...args: Parameters<typeof blockTokens>) => {
    if (++depth > MAX_NESTING) throw new RangeError(`Lists or quotations are nested over ${MAX_NESTING} deep.`);
    const tokens = blockTokens(...args);
    depth--;
    return tokens;
  }) as typeof blockTokens;
}

/**
 * Splits a text with LF line ends into top-level blocks, without GitHub's extensions. Use `lexer` for inline text.
 * Loading the parser takes as long as the rest of a command, so first check whether the text needs it.
 */
export async function lexBlocks(text: string): Promise<{ blocks: Block[]; lexer: Lexer }> {
  const { Lexer } = await import("marked");
  const tokens: Token[] = [];
  const starts: number[] = [];
  // Tokens have no position, but an extension is called with the remaining text before each token.
  const recordPosition = (rest: string, siblings: Token[]): undefined => {
    if (siblings === tokens) starts[tokens.length] = text.length - rest.length;
  };
  const lexer = new Lexer({ gfm: false, extensions: { block: [recordPosition], renderers: {}, childTokens: {} } });
  limitNesting(lexer);
  lexer.blockTokens(text, tokens);
  const blocks = tokens.map((token, i) => ({ token, start: starts[i] ?? 0, end: starts[i + 1] ?? text.length }));
  return { blocks, lexer };
}

/** Returns the line that would close a code fence that is still open at the end of `blocks`. */
export function findMissingFence(blocks: Block[]): string | undefined {
  const last = blocks.findLast(({ token }) => token.type !== "space")?.token;
  const [first = "", ...rest] = last?.type === "code" ? last.raw.trimEnd().split("\n") : [];
  const fence = /^ {0,3}(`{3,}|~{3,})/.exec(first)?.[1];
  const isClosed = fence && new RegExp(`^ {0,3}${fence}${fence[0]}*$`).test(rest.at(-1) ?? "");
  return isClosed ? undefined : fence;
}
