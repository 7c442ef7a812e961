import type { Reader } from '../reader.ts';
import { type Framing, readFramed } from './frames.ts';

const RATES_HZ = [96, 88.2, 64, 48, 44.1, 32, 24, 22.05, 16, 12, 11.025, 8, 7.35].map((kHz) =>
  Math.round(1000 * kHz),
);
const HEADER_BYTES = 7;

/** AAC with no container. */
export const framing: Framing = {
  codec: 'aac',
  header(bytes, at) {
    if (bytes[at] !== 0xff || at + HEADER_BYTES > bytes.length) return undefined;
    const sampleRate = RATES_HZ[(bytes[at + 2] >> 2) & 15];
    const length = (bytes.readUIntBE(at + 3, 3) >> 5) & 0x1fff;
    if ((bytes[at + 1] & 0xf6) !== 0xf0 || !sampleRate || length <= HEADER_BYTES) return undefined;
    const channels = (bytes.readUInt16BE(at + 2) >> 6) & 7;
    return { bytes: length, samples: 1024, sampleRate, channels };
  },
};

export const read: Reader = (source, admit) => readFramed(source, framing, admit);
