import { decoder } from '@audio/decode-mp3';
import { piecesOf } from '../bytes.ts';
import type { Admit, Runs } from '../reader.ts';
import type { ByteSource } from '../stream.ts';

export async function* read(source: ByteSource, _admit: Admit): Runs {
  const mp3 = await decoder();
  for await (const bytes of piecesOf(source, 2 ** 15)) yield mp3.decode(bytes);
  return true;
}
