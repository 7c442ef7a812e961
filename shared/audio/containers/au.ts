import { readBuffer, slice } from '../bytes.ts';
import { readBlocks } from '../codecs/blocks.ts';
import { type PcmLayout, pcmCodec } from '../codecs/pcm.ts';
import { type Admit, type Runs, unsupported } from '../reader.ts';
import type { ByteSource } from '../stream.ts';

const ENCODINGS: Record<number, [PcmLayout['encoding'], number]> = {
  1: ['ulaw', 1],
  2: ['signed', 1],
  3: ['signed', 2],
  4: ['signed', 3],
  5: ['signed', 4],
  6: ['float', 4],
  7: ['float', 8],
  27: ['alaw', 1],
};
const UNKNOWN_SIZE = 0xffffffff;

/** Sun AU. */
export async function* read(source: ByteSource, admit: Admit): Runs {
  const header = await readBuffer(source, 0, 24);
  const [start, size, code, sampleRate, channels] = [4, 8, 12, 16, 20].map((at) =>
    header.readUInt32BE(at),
  );
  if (!ENCODINGS[code]) throw unsupported(`Encoding ${code} in an AU file`);
  const [encoding, sampleBytes] = ENCODINGS[code];
  const codec = await pcmCodec({
    encoding,
    sampleBytes,
    littleEndian: false,
    channels,
    sampleRate,
  });
  const statedBytes = size === UNKNOWN_SIZE || size === 0 ? undefined : size;
  return yield* readBlocks(slice(source, start, statedBytes), codec, admit, statedBytes);
}
