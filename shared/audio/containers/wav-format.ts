import type { BlockCodec } from '../codecs/blocks.ts';
import { type PcmLayout, pcmCodec } from '../codecs/pcm.ts';
import { unsupported } from '../reader.ts';

export interface WavFormat {
  tag: number;
  channels: number;
  sampleRate: number;
  blockBytes: number;
  sampleBits: number;
  littleEndian: boolean;
  /** The whole chunk, whose tail belongs to the codec. */
  chunk: Buffer;
}

const EXTENSIBLE = 0xfffe;
const GSM_TAG = 0x31;
const ADPCM_TAGS = [0x02, 0x11];
export const MPEG_TAGS = [0x50, 0x55];

const PCM_ENCODINGS: Record<number, PcmLayout['encoding']> = {
  1: 'signed',
  3: 'float',
  6: 'alaw',
  7: 'ulaw',
};

/** Codecs that recorders and switchboards put in WAV files, by their tags in RFC 2361. */
const UNREAD_CODECS: Record<number, string> = {
  16: 'OKI ADPCM',
  20: 'G.723 ADPCM',
  32: 'Yamaha ADPCM',
  34: 'TrueSpeech',
  64: 'G.721 ADPCM',
  66: 'G.723.1',
  69: 'G.726 ADPCM',
  100: 'G.726 ADPCM',
  101: 'G.722',
  131: 'G.729',
  255: 'AAC',
  353: 'Windows Media Audio',
  655: 'G.722',
  8192: 'AC-3',
};

export function parseWavFormat(chunk: Buffer, littleEndian: boolean): WavFormat {
  const field = (offset: number, bytes: number): number =>
    littleEndian ? chunk.readUIntLE(offset, bytes) : chunk.readUIntBE(offset, bytes);
  return {
    tag: field(0, 2) === EXTENSIBLE ? field(24, 4) : field(0, 2),
    channels: field(2, 2),
    sampleRate: field(4, 4),
    blockBytes: field(12, 2),
    sampleBits: field(14, 2),
    littleEndian,
    chunk,
  };
}

export async function wavCodec(format: WavFormat): Promise<BlockCodec> {
  const { tag, channels, sampleRate, blockBytes, sampleBits, littleEndian } = format;
  if (ADPCM_TAGS.includes(tag)) return (await import('../codecs/adpcm.ts')).adpcmCodec(format);
  if (tag === GSM_TAG) return (await import('../codecs/gsm.ts')).gsmCodec('wav', sampleRate);
  const encoding = PCM_ENCODINGS[tag];
  if (!encoding) {
    throw unsupported(`The codec ${UNREAD_CODECS[tag] ?? `0x${tag.toString(16)}`} in this file`);
  }
  // Headers often state a block too small for one sample of each channel.
  const sampleBytes = Math.max(blockBytes / channels, Math.ceil(sampleBits / 8));
  return pcmCodec({
    encoding: encoding === 'signed' && sampleBytes === 1 ? 'unsigned' : encoding,
    sampleBytes,
    littleEndian,
    channels,
    sampleRate,
  });
}
