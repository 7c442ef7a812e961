import { readBuffer, slice } from '../bytes.ts';
import { parseStreamInfo, readFrame, readFrames, type StreamInfo } from '../codecs/flac.ts';
import { BitReader } from '../codecs/flac-bits.ts';
import { type Admit, corrupt, type Runs } from '../reader.ts';
import type { ByteSource } from '../stream.ts';

const RUN_SAMPLES = 2 ** 17;
const WINDOW_BYTES = 2 ** 19;
const MAX_METADATA_BLOCKS = 1000;
const MAX_FALSE_STARTS = 64;

export async function* read(source: ByteSource, admit: Admit): Runs {
  const info = parseStreamInfo(await readBuffer(source, 0, 42));
  const { sampleRate } = info;
  const frames = slice(source, await endOfMetadata(source));
  // Twice the size of a frame that is stored uncompressed.
  const frameBytes = 64 + Math.ceil((info.maxBlock * info.channels * info.sampleBits) / 4);
  admit({ seconds: info.samples / sampleRate });

  let offset = 0;
  let decoded = 0;
  while (offset < frames.size) {
    const window = await frames.read(offset, WINDOW_BYTES + frameBytes);
    const bits = new BitReader(window);
    while (bits.position < 8 * window.length) {
      const wanted = Math.min(
        RUN_SAMPLES,
        info.samples > decoded ? info.samples - decoded : Infinity,
      );
      const channelData = readFrames(bits, info, wanted);
      const before = decoded;
      decoded += channelData[0].length;
      if (before <= info.samples && decoded > info.samples) {
        admit({ seconds: (await samplesByLastFrame(frames, info, frameBytes)) / sampleRate });
      }
      const stopped = channelData[0].length < wanted;
      yield { channelData, sampleRate };
      if (stopped) break;
    }
    if (bits.position === 0) break;
    offset += bits.position >> 3;
  }

  const rest = (await readBuffer(frames, offset, 4)).toString('latin1');
  if (rest === '' || /^(TAG|ID3|APET)/.test(rest)) return decoded >= info.samples;
  if (rest === 'fLaC') throw corrupt('several FLAC files were joined end to end');
  if (info.samples > 0 && decoded >= info.samples) return true;
  if (frames.size - offset <= frameBytes) return false;
  throw corrupt(`the FLAC frame at ${(decoded / sampleRate).toFixed(1)} s fails its checksum`);
}

async function endOfMetadata(source: ByteSource): Promise<number> {
  let offset = 4;
  for (let count = 0; count < MAX_METADATA_BLOCKS; count++) {
    const header = await readBuffer(source, offset, 4);
    offset += 4 + header.readUIntBE(1, 3);
    if (header[0] & 128) break;
  }
  return offset;
}

/** Where the stated length is missing, as from a pipe, or too low: each frame carries its number. */
async function samplesByLastFrame(
  frames: ByteSource,
  info: StreamInfo,
  frameBytes: number,
): Promise<number> {
  const tail = await frames.read(Math.max(0, frames.size - frameBytes), frameBytes);
  const bits = new BitReader(tail);
  for (let at = tail.length - 2, tries = 0; at >= 0 && tries < MAX_FALSE_STARTS; at--) {
    if (bits.view.getUint16(at) >> 1 !== 0x7ffc) continue;
    bits.position = 8 * at;
    const frame = readFrame(bits, info);
    if (frame) return frame.end;
    tries++;
  }
  return 0;
}
