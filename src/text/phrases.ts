export interface Phrases {
  test(text: string): boolean;
}

/** From this length on, V8 compiles a pattern straight to machine code. */
const COMPILED_AT_ONCE = 1000;

/**
 * A text to search, after a run of line breaks. For a shorter one V8 would first make bytecode, which for large
 * patterns takes three times as long, and a hook pays it at every stop.
 */
export const padded = (text: string): string => text.padStart(COMPILED_AT_ONCE, "\n");

export const matching = (pattern: RegExp): Phrases => ({ test: (text) => pattern.test(padded(text)) });

/** Finds any of the patterns as whole words. */
export const anyOf = (...patterns: string[]): Phrases => matching(new RegExp(`\\b(?:${patterns.join("|")})(?!\\w)`));
