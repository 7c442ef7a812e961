import { decoder } from '@audio/decode-flac';
import { piecesOf } from '../bytes.ts';
import type { Runs } from '../reader.ts';
import type { ByteSource } from '../stream.ts';

export async function* read(source: ByteSource): Runs {
  const flac = await decoder();
  try {
    for await (const bytes of piecesOf(source, 2 ** 18)) yield flac.decode(bytes);
    yield flac.flush();
    return true;
  } finally {
    flac.free();
  }
}
