export interface Phrases {
  test(text: string): boolean;
}

/** From this length on, V8 compiles a pattern straight to machine code. */
const COMPILED_AT_ONCE = 1000;

/**
 * Finds a pattern. For a shorter text V8 would first make bytecode, which for patterns of this size takes
 * three times as long, and a hook pays it at every stop. So the text is searched after a run of line breaks.
 */
export function matching(pattern: RegExp): Phrases {
  return { test: (text) => pattern.test(text.padStart(COMPILED_AT_ONCE, "\n")) };
}

/** Finds any of the patterns as whole words. */
export const anyOf = (...patterns: string[]): Phrases => matching(new RegExp(`\\b(?:${patterns.join("|")})(?!\\w)`));
