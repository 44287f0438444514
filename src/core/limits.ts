/** What any request may hold, whichever model answers. A model may have lower limits of its own. */
export const LIMITS = {
  /** Of the input as UTF-8 text or JSON. */
  inputBytes: 4 * 1024 * 1024,
  inputDepth: 64,
  questions: 1024,
  options: 255,
  levels: 255,
  /** Of one instruction, option name, description or level. */
  wordingCharacters: 64 * 1024,
  /** Of one choice. */
  examples: 2000,
  examplesPerOption: 100,
  exampleCharacters: 2000,
  /** Of a call's metadata as JSON. */
  metadataBytes: 16 * 1024,
  /** Of the names and values of a call's headers together. */
  headerBytes: 8 * 1024,
} as const;
