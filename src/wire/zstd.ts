import { ZSTDDecoder } from "zstddec";

const MAGIC = 0xfd2fb528;
const LARGEST_BLOCK = 128 * 1024;

const decoder = new ZSTDDecoder();
await decoder.init();

/** The most that the frames can hold, going by their headers (RFC 8878, section 3.1.1). */
function capacity(frames: Buffer): number {
  let bytes = 0;
  let at = 0;
  while (at + 5 <= frames.length && frames.readUInt32LE(at) === MAGIC) {
    const flags = frames.readUInt8(at + 4);
    const singleSegment = (flags >> 5) & 1;
    const sizeField = flags >> 6 === 0 ? singleSegment : 1 << (flags >> 6);
    at += 6 - singleSegment + ((1 << (flags & 3)) >> 1) + sizeField;
    for (let last = false; !last && at + 3 <= frames.length; ) {
      const header = frames.readUIntLE(at, 3);
      last = (header & 1) === 1;
      const repeatsOneByte = ((header >> 1) & 3) === 1;
      at += 3 + (repeatsOneByte ? 1 : header >> 3);
      bytes += LARGEST_BLOCK;
    }
    if (flags & 4) at += 4;
  }
  return bytes;
}

/**
 * Node 20 has no zstd. This decodes in one pass into `limit` bytes, so that neither the content size nor the window
 * that a frame declares is ever allocated. Gives undefined for more than that, and throws for broken data.
 */
export function unzstd(frames: Buffer, limit: number): Uint8Array | undefined {
  const bytes = decoder.decode(frames, limit);
  if (bytes.length > 0) return bytes;
  // The decoder answers every failure with no bytes.
  if (capacity(frames) > limit) return undefined;
  throw new Error("no complete frame");
}
