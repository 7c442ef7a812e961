import type { ByteSource } from './stream.ts';

/** Reads as a Buffer, for its accessors. Nothing is copied. */
export async function readBuffer(
  source: ByteSource,
  offset: number,
  length: number,
): Promise<Buffer> {
  const bytes = await source.read(offset, length);
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** The source from `start` on, or `length` bytes of that. */
export function slice(source: ByteSource, start: number, length = Infinity): ByteSource {
  const size = Math.max(0, Math.min(length, source.size - start));
  return {
    size,
    read: async (offset, wanted) =>
      offset < size ? source.read(start + offset, Math.min(wanted, size - offset)) : Buffer.of(),
  };
}

export async function* piecesOf(source: ByteSource, length: number): AsyncGenerator<Buffer> {
  for (let offset = 0; offset < source.size; offset += length) {
    yield await readBuffer(source, offset, length);
  }
}

const WINDOW_BYTES = 2 ** 20;

/** Serves many small reads from few large ones, since each may be a request over a network. */
export function buffered(source: ByteSource): ByteSource {
  let start = 0;
  let held: Uint8Array = new Uint8Array(0);
  return {
    size: source.size,
    async read(offset, length) {
      const end = Math.min(offset + length, source.size);
      if (end <= offset) return new Uint8Array(0);
      if (offset < start || end > start + held.length) {
        held = await source.read(offset, Math.max(end - offset, WINDOW_BYTES));
        start = offset;
      }
      return held.subarray(offset - start, end - start);
    },
  };
}
