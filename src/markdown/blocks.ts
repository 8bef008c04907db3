import type { Lexer, Token } from "marked";

export interface Block {
  token: Token;
  /** Offsets in the text. */
  start: number;
  end: number;
}

const MAX_NESTING = 64;

/** Each level of lists and quotations is parsed anew, so depth multiplies the time. */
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
 * The top-level blocks of a text with LF line ends, as plain Markdown without GitHub's extensions. Inline text is
 * left for the caller to give to `lexer`. Loading the parser takes as long as all else that a command does, so callers
 * first rule out the texts that cannot need it.
 */
export async function lexBlocks(text: string): Promise<{ blocks: Block[]; lexer: Lexer }> {
  const { Lexer } = await import("marked");
  const tokens: Token[] = [];
  const starts: number[] = [];
  // Tokens carry no position, but an extension is offered the rest of the text before each one.
  const notePosition = (rest: string, siblings: Token[]): undefined => {
    if (siblings === tokens) starts[tokens.length] = text.length - rest.length;
  };
  const lexer = new Lexer({ gfm: false, extensions: { block: [notePosition], renderers: {}, childTokens: {} } });
  limitNesting(lexer);
  lexer.blockTokens(text, tokens);
  const blocks = tokens.map((token, i) => ({ token, start: starts[i] ?? 0, end: starts[i + 1] ?? text.length }));
  return { blocks, lexer };
}
