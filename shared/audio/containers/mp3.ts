import { readBuffer } from '../bytes.ts';
import type { Admit, Runs } from '../reader.ts';
import type { ByteSource } from '../stream.ts';
import { type Framing, readFramed } from './frames.ts';

const RATES_HZ = [44_100, 48_000, 32_000];
/** In kbit/s: layers III and II of MPEG-1, and both of the later versions. */
const BITRATES = [
  [0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320],
  [0, 32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384],
  [0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160],
];
/** What the rate is divided by, for each value of the version's bits. */
const RATE_DIVISORS = [4, 0, 2, 1];

/** MPEG audio, layers II and III. */
export const framing: Framing = {
  codec: 'mp3',
  header(bytes, at) {
    if (bytes[at] !== 0xff || at + 4 > bytes.length || bytes[at + 1] < 0xe0) return undefined;
    const divisor = RATE_DIVISORS[(bytes[at + 1] >> 3) & 3];
    const layer = 4 - ((bytes[at + 1] >> 1) & 3);
    if (divisor === 0 || (layer !== 2 && layer !== 3)) return undefined;
    const bitrate = BITRATES[divisor === 1 ? 3 - layer : 2][bytes[at + 2] >> 4];
    const sampleRate = RATES_HZ[(bytes[at + 2] >> 2) & 3] / divisor;
    if (!bitrate || !sampleRate) return undefined;
    const samples = layer === 3 && divisor > 1 ? 576 : 1152;
    const padding = (bytes[at + 2] >> 1) & 1;
    return {
      bytes: Math.floor((125 * samples * bitrate) / sampleRate) + padding,
      samples,
      sampleRate,
      channels: bytes[at + 3] >> 6 === 3 ? 1 : 2,
    };
  },
};

export async function* read(source: ByteSource, admit: Admit): Runs {
  // Most encoders put the number of frames into a first frame that holds no sound.
  const start = await readBuffer(source, 0, 64);
  const at = start.toString('latin1', 0, 44).search(/(Xing|Info)\0\0\0/);
  const stated = at >= 0 && start[at + 7] & 1 ? start.readUInt32BE(at + 8) : 0;
  return yield* readFramed(source, framing, admit, stated);
}
