import { corrupt, unsupported } from '../reader.ts';

/** The marker and the first metadata block. */
export const STREAM_INFO_BYTES = 42;
const LONGEST_HEADER_BYTES = 16;

export interface StreamInfo {
  maxBlock: number;
  sampleRate: number;
  channels: number;
  sampleBits: number;
  /** Zero where the encoder could not know it. */
  samples: number;
}

/** The samples that a frame holds, counted from the stream's start. */
export interface FrameSpan {
  start: number;
  end: number;
}

/** From the start of a FLAC stream, marker included (RFC 9639, section 8.2). */
export function parseStreamInfo(start: Buffer): StreamInfo {
  const info = {
    maxBlock: start.readUInt16BE(10),
    sampleRate: start.readUIntBE(18, 3) >> 4,
    channels: ((start[20] >> 1) & 7) + 1,
    sampleBits: ((start.readUInt16BE(20) >> 4) & 31) + 1,
    samples: start.readUIntBE(21, 5) % 2 ** 36,
  };
  if ((start[4] & 127) !== 0) throw corrupt('the FLAC stream does not start with its description');
  if (info.sampleBits > 31) throw unsupported('32-bit FLAC');
  return info;
}

/** The frame whose header (RFC 9639, section 9.1) stands at `at`, if a right one does. */
export function frameAt(bytes: Uint8Array, at: number, info: StreamInfo): FrameSpan | undefined {
  if (bytes[at] !== 0xff || bytes[at + 1] >> 1 !== 0x7c) return undefined;
  const header = bytes.subarray(at, at + LONGEST_HEADER_BYTES);
  const [sizeCode, rateCode, layout] = [header[2] >> 4, header[2] & 15, header[3] >> 4];
  if (sizeCode === 0 || (layout >= 8 ? 2 : layout + 1) !== info.channels) return undefined;

  // The frame's number is coded as in UTF-8.
  const ones = Math.clz32(~(header[4] << 24));
  let number = header[4] & (127 >> ones);
  let next = 5;
  while (next < 4 + ones) number = number * 64 + (header[next++] & 63);

  let length = sizeCode === 1 ? 192 : sizeCode < 6 ? 144 << sizeCode : 1 << sizeCode;
  if (sizeCode === 6) length = header[next++] + 1;
  if (sizeCode === 7) length = header[next++] * 256 + header[next++] + 1;
  next += rateCode < 12 ? 0 : rateCode === 12 ? 1 : 2;
  if (!checksumEnds(header, 8).includes(next + 1)) return undefined;
  const start = header[1] & 1 ? number : number * info.maxBlock;
  return { start, end: start + length };
}

/** Each length at which the bytes so far end in their own CRC: 8 bits for a header, 16 for a frame. */
export function checksumEnds(bytes: Uint8Array, bits: 8 | 16): number[] {
  const polynomial = bits === 8 ? 0x107 : 0x18005;
  const ends: number[] = [];
  let crc = 0;
  for (let at = 0; at < bytes.length; at++) {
    crc ^= bytes[at] << (bits - 8);
    for (let bit = 0; bit < 8; bit++) crc = (crc << 1) ^ (-(crc >> (bits - 1)) & polynomial);
    if (crc === 0) ends.push(at + 1);
  }
  return ends;
}
