import { corrupt } from '../reader.ts';
import type { BlockCodec } from './blocks.ts';
import { FRAME_SAMPLES, GsmSynthesiser } from './gsm-synthesis.ts';

const SIGNATURE = 0xd;

/**
 * GSM 06.10 full rate. A plain frame is a 4-bit signature and 260 bits, from the top of each byte
 * down; a WAV file packs two frames into 65 bytes, from the bottom up.
 */
export function gsmCodec(packing: 'plain' | 'wav', sampleRate: number): BlockCodec {
  const plain = packing === 'plain';
  const [blockBytes, blockFrames] = plain ? [33, 1] : [65, 2];
  const synthesiser = new GsmSynthesiser();
  return {
    channels: 1,
    blockBytes,
    blockSeconds: (blockFrames * FRAME_SAMPLES) / sampleRate,
    decode(bytes) {
      let position = 0;
      function take(bits: number): number {
        const first = bytes[position >> 3];
        const second = bytes[Math.min((position >> 3) + 1, bytes.length - 1)];
        const value = plain
          ? ((first << 8) | second) >> (16 - bits - (position & 7))
          : ((second << 8) | first) >> (position & 7);
        position += bits;
        return value & ((1 << bits) - 1);
      }
      const frames = Math.floor(bytes.length / blockBytes) * blockFrames;
      const samples = new Float32Array(frames * FRAME_SAMPLES);
      for (let at = 0; at < samples.length; at += FRAME_SAMPLES) {
        if (plain && take(4) !== SIGNATURE) throw corrupt('it holds bytes that are no GSM frame');
        synthesiser.synthesise(take, samples.subarray(at, at + FRAME_SAMPLES));
      }
      return { channelData: [samples], sampleRate };
    },
  };
}
