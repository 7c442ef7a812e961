import { wavDecoder } from './adpcm.ts';

/** The value of each of the 256 codes of G.711, found by decoding them all as a WAV file. */
export function g711Values(law: 'ulaw' | 'alaw'): Float32Array {
  const format = Buffer.alloc(16);
  format.writeUInt16LE(law === 'alaw' ? 6 : 7, 0);
  format.writeUInt16LE(1, 2); // channels
  format.writeUInt16LE(1, 12); // bytes to a block
  return wavDecoder(format)(Uint8Array.from({ length: 256 }, (_, code) => code)).channelData[0];
}
