import { readBuffer, slice } from '../bytes.ts';
import { readBlocks } from '../codecs/blocks.ts';
import { pcmCodec } from '../codecs/pcm.ts';
import { type Admit, corrupt, type Runs, unsupported } from '../reader.ts';
import type { ByteSource } from '../stream.ts';
import { MAX_CHUNKS } from './chunks.ts';

const FLOAT_FLAG = 1;
const LITTLE_ENDIAN_FLAG = 2;

/** Apple's Core Audio Format, whose first chunk is always the description. */
export async function* read(source: ByteSource, admit: Admit): Runs {
  const description = await readBuffer(source, 20, 32);
  const [flags, blockBytes, channels] = [12, 16, 24].map((at) => description.readUInt32BE(at));
  const name = description.toString('latin1', 8, 12).trim();
  if (name !== 'lpcm' && name !== 'ulaw' && name !== 'alaw') {
    throw unsupported(`The codec ${name} in a CAF file`);
  }
  const codec = await pcmCodec({
    encoding: name !== 'lpcm' ? name : flags & FLOAT_FLAG ? 'float' : 'signed',
    sampleBytes: blockBytes / channels,
    littleEndian: (flags & LITTLE_ENDIAN_FLAG) !== 0,
    channels,
    sampleRate: description.readDoubleBE(0),
  });
  for (let offset = 8, count = 0; offset + 12 <= source.size && count < MAX_CHUNKS; count++) {
    const header = await readBuffer(source, offset, 12);
    const size = Number(header.readBigInt64BE(4));
    if (header.toString('latin1', 0, 4) === 'data') {
      // The samples follow a count of edits; a size of -1 means that they run to the end.
      const statedBytes = size < 0 ? undefined : size - 4;
      return yield* readBlocks(slice(source, offset + 16, statedBytes), codec, admit, statedBytes);
    }
    offset += 12 + Math.max(0, size);
  }
  throw corrupt('the CAF file has no data chunk');
}
