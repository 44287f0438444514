/** Whether a text takes more than `limit` bytes as UTF-8, which has one to three for each of its code units. */
export const isOverBytes = (text: string, limit: number): boolean =>
  text.length > limit || (text.length * 3 > limit && new TextEncoder().encode(text).length > limit);
