/** The value of a JSON text, or undefined. The parser's own error is dropped, since it quotes what may be a key. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
