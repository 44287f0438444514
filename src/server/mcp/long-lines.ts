/** Eight times the largest submission, which leaves room for JSON's escapes and is safe to parse whatever it holds. */
export const LONGEST_LINE = 2 * 1024 * 1024;

const NEWLINE = 0x0a;
const END_BYTES = 1024;

const SCALAR = String.raw`(?:"(?:[^"\\]|\\.)*"|-?\d+)`;
const MEMBER = String.raw`\s*"\w+"\s*:\s*${SCALAR}\s*`;
const BEFORE_PARAMS = new RegExp(String.raw`^\s*\{((?:${MEMBER},)*)`);
const AFTER_PARAMS = new RegExp(String.raw`((?:,${MEMBER})*)\}\s*$`);

/** The JSON of a message's `id` and `method`. Clients write them before or after `params`, so its ends have them. */
function envelopeOf(head: Buffer, tail: Buffer): string {
  const members = `${BEFORE_PARAMS.exec(String(head))?.[1] ?? ""},${AFTER_PARAMS.exec(String(tail))?.[1] ?? ""}`;
  return `{${members.match(new RegExp(MEMBER, "g"))?.join(",") ?? ""}}`;
}

/** Passes on whole lines. Of one that is too long only the two ends are ever held, and `onLong` gets its envelope. */
export async function* withoutLongLines(
  input: AsyncIterable<Buffer>,
  onLong: (envelope: string) => void,
): AsyncGenerator<Buffer> {
  let pieces: Buffer[] = [];
  let length = 0;
  let head: Buffer | undefined;
  for await (let chunk of input) {
    while (chunk.length > 0) {
      const piece = chunk.subarray(0, chunk.indexOf(NEWLINE) + 1 || chunk.length);
      chunk = chunk.subarray(piece.length);
      pieces.push(piece);
      length += piece.length;
      if (length > LONGEST_LINE) {
        head ??= Buffer.concat(pieces, END_BYTES);
        pieces = [Buffer.concat(pieces).subarray(-END_BYTES)];
      }
      if (piece.at(-1) !== NEWLINE) continue;
      if (head) onLong(envelopeOf(head, Buffer.concat(pieces)));
      else yield Buffer.concat(pieces);
      [pieces, length, head] = [[], 0, undefined];
    }
  }
}
