import { slice } from '../bytes.ts';
import { readBlocks } from '../codecs/blocks.ts';
import { type PcmLayout, pcmCodec } from '../codecs/pcm.ts';
import { type Admit, corrupt, type Runs, unsupported } from '../reader.ts';
import type { ByteSource } from '../stream.ts';
import { type Chunk, chunksOf, headerIn } from './chunks.ts';

const COMPRESSIONS: Record<string, Partial<PcmLayout>> = {
  none: {},
  twos: {},
  in24: {},
  in32: {},
  sowt: { littleEndian: true },
  'raw ': { encoding: 'unsigned', sampleBytes: 1 },
  fl32: { encoding: 'float', sampleBytes: 4 },
  fl64: { encoding: 'float', sampleBytes: 8 },
  ulaw: { encoding: 'ulaw', sampleBytes: 1 },
  alaw: { encoding: 'alaw', sampleBytes: 1 },
};

/** AIFF and AIFF-C. */
export async function* read(source: ByteSource, admit: Admit): Runs {
  let common: Buffer | undefined;
  let sound: Chunk | undefined;
  for await (const chunk of chunksOf(source, false)) {
    if (chunk.id === 'COMM') common = await headerIn(source, chunk);
    if (chunk.id === 'SSND') sound = chunk;
    if (common && sound) break;
  }
  if (!common || !sound) throw corrupt(`the AIFF file has no ${common ? 'sound' : 'format'} chunk`);

  const compression = common.toString('latin1', 18, 22).toLowerCase() || 'none';
  if (!COMPRESSIONS[compression]) throw unsupported(`The codec ${compression} in an AIFF file`);
  const codec = await pcmCodec({
    encoding: 'signed',
    sampleBytes: Math.ceil(common.readUInt16BE(6) / 8),
    littleEndian: false,
    channels: common.readUInt16BE(0),
    // An 80-bit float: a biased exponent, and the top half of its mantissa.
    sampleRate: Math.round(common.readUInt32BE(10) * 2 ** (common.readUInt16BE(8) - 16383 - 31)),
    ...COMPRESSIONS[compression],
  });
  const padding = (await headerIn(source, { ...sound, size: 4 })).readUInt32BE(0);
  // A writer that streams leaves the count at zero.
  const statedBytes = common.readUInt32BE(2) * codec.blockBytes || undefined;
  const samples = slice(source, sound.start + 8 + padding, statedBytes);
  return yield* readBlocks(samples, codec, admit, statedBytes);
}
