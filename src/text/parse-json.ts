/** The value of a JSON text, or undefined. The parser's own error is dropped, since it quotes what may be a key. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Whatever reads or writes JSON recurses, and is stopped before the stack runs out. */
export const MOST_LEVELS = 1000;
