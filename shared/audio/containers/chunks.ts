import { readBuffer, slice } from '../bytes.ts';
import type { ByteSource } from '../stream.ts';

export interface Chunk {
  id: string;
  /** Where the body starts, and the size that the file states for it. */
  start: number;
  size: number;
}

/** Files in use have a dozen chunks; a run of zeros would read as millions. */
export const MAX_CHUNKS = 1000;
const MAX_HEADER_BYTES = 4096;

/** The chunks of a RIFF or IFF file: an id, a 32-bit size, and a body padded to an even length. */
export async function* chunksOf(source: ByteSource, littleEndian: boolean): AsyncGenerator<Chunk> {
  let offset = 12;
  for (let count = 0; count < MAX_CHUNKS && offset + 8 <= source.size; count++) {
    const header = await readBuffer(source, offset, 8);
    const size = littleEndian ? header.readUInt32LE(4) : header.readUInt32BE(4);
    yield { id: header.toString('latin1', 0, 4), start: offset + 8, size };
    offset += 8 + size;
    // Some writers leave the padding out. It is a zero, which no id starts with.
    if (size % 2 === 1 && (await source.read(offset, 1))[0] === 0) offset++;
  }
}

/** The body of a chunk that describes the audio. */
export function headerIn(source: ByteSource, { start, size }: Chunk): Promise<Buffer> {
  return readBuffer(slice(source, start, size), 0, MAX_HEADER_BYTES);
}
