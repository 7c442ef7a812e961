import { readBuffer, slice } from '../bytes.ts';
import type { Admit, Runs } from '../reader.ts';
import type { ByteSource } from '../stream.ts';
import { type Framing, readFramed } from './frames.ts';

/** `sizes` is the bytes in a frame of each type, header included (RFC 4867, section 5). */
function framingOf(codec: string, sampleRate: number, sizes: number[]): Framing {
  const headers = Array.from({ length: 16 }, (_, type) => {
    const bytes = type >= 14 ? 1 : sizes[type];
    return bytes ? { bytes, samples: sampleRate / 50, sampleRate, channels: 1 } : undefined;
  });
  return { codec, header: (bytes, at) => headers[bytes[at] >> 3] };
}

const NARROW = framingOf('amr-nb', 8000, [13, 14, 16, 18, 20, 21, 27, 32, 6]);
const WIDE = framingOf('amr-wb', 16_000, [18, 24, 33, 37, 41, 47, 51, 59, 61, 6]);

export async function* read(source: ByteSource, admit: Admit): Runs {
  const start = await readBuffer(source, 0, 9);
  const frames = slice(source, start.indexOf('\n') + 1);
  return yield* readFramed(frames, start.includes('-WB') ? WIDE : NARROW, admit);
}
