import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import type { ByteSource } from './stream.ts';

export function bytesSource(bytes: Uint8Array): ByteSource {
  return {
    size: bytes.length,
    read: async (offset, length) => bytes.subarray(offset, offset + length),
  };
}

/**
 * Lends a file as a source, and closes it afterwards. Reads are synchronous: a trip through the
 * thread pool takes longer than decoding a short clip.
 */
export async function withFileSource<T>(
  path: string,
  use: (source: ByteSource) => Promise<T>,
): Promise<T> {
  const file = openSync(path, 'r');
  try {
    const { size } = fstatSync(file);
    return await use({
      size,
      async read(offset, length) {
        if (offset >= size) return new Uint8Array(0);
        const bytes = Buffer.allocUnsafeSlow(Math.min(length, size - offset));
        return new Uint8Array(bytes.buffer, 0, readSync(file, bytes, 0, bytes.length, offset));
      },
    });
  } finally {
    closeSync(file);
  }
}
