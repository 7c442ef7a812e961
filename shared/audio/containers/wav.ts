import { readBuffer, slice } from '../bytes.ts';
import { readBlocks } from '../codecs/blocks.ts';
import { type Admit, corrupt, type Runs } from '../reader.ts';
import type { ByteSource } from '../stream.ts';
import { type Chunk, chunksOf, headerIn } from './chunks.ts';
import { MPEG_TAGS, parseWavFormat, wavCodec } from './wav-format.ts';

/** WAV, with its big-endian (RIFX) and 64-bit (RF64, BW64) forms. */
export async function* read(source: ByteSource, admit: Admit): Runs {
  const littleEndian = (await readBuffer(source, 0, 4)).toString('latin1') !== 'RIFX';
  let header: Buffer | undefined;
  let data: Chunk | undefined;
  let longSize: number | undefined;
  for await (const chunk of chunksOf(source, littleEndian)) {
    if (chunk.id === 'fmt ') header = await headerIn(source, chunk);
    if (chunk.id === 'ds64') longSize = Number((await headerIn(source, chunk)).readBigUInt64LE(8));
    if (chunk.id === 'data') data = chunk;
    if (header && data) break;
  }
  if (!header || !data) throw corrupt(`the WAV file has no ${header ? 'data' : 'format'} chunk`);

  const format = parseWavFormat(header, littleEndian);
  const statedBytes = await statedSize(source, data, longSize);
  const samples = slice(source, data.start, statedBytes);
  if (MPEG_TAGS.includes(format.tag)) {
    const whole = yield* (await import('./mp3.ts')).read(samples, admit);
    return whole && samples.size >= (statedBytes ?? 0);
  }
  return yield* readBlocks(samples, await wavCodec(format), admit, statedBytes);
}

/**
 * The size of the audio, unless the writer never came back to fill it in. One that streams leaves
 * zero or a number near 2 or 4 GiB; one that crashed leaves zero.
 */
async function statedSize(
  source: ByteSource,
  data: Chunk,
  longSize?: number,
): Promise<number | undefined> {
  const size = longSize ?? data.size;
  if (size >= 0x7fff0000 && (longSize === undefined || size >= 2 ** 62)) return undefined;
  if (size > 0) return size;
  const next = (await readBuffer(source, data.start, 4)).toString('latin1');
  return next === 'LIST' ? 0 : undefined;
}
