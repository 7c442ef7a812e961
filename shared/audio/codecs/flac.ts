import { corrupt, unsupported } from '../reader.ts';
import { BitReader, crc16 } from './flac-bits.ts';
import { readSubframe } from './flac-subframe.ts';
import type { PacketDecoder, Track } from './packets.ts';

export interface StreamInfo {
  maxBlock: number;
  sampleRate: number;
  channels: number;
  sampleBits: number;
  /** Zero where the encoder could not know it. */
  samples: number;
}

const LEFT_SIDE = 8;
const SIDE_RIGHT = 9;
const MID_SIDE = 10;
const scratch: Int32Array[] = [];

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

function readFrameHeader(bits: BitReader, info: StreamInfo) {
  if (bits.unsigned(15) !== 0x7ffc) throw new RangeError('no frame starts here');
  const countsSamples = bits.unsigned(1) === 1;
  const sizeCode = bits.unsigned(4);
  const rateCode = bits.unsigned(4);
  const layout = bits.unsigned(4);
  if (sizeCode === 0 || (layout >= LEFT_SIDE ? 2 : layout + 1) !== info.channels) {
    throw new RangeError('the frame does not fit the stream');
  }
  bits.position += 4;

  // The frame's number is coded as in UTF-8.
  let ones = 0;
  while (ones < 7 && bits.unsigned(1) === 1) ones++;
  let number = bits.unsigned(ones === 7 ? 1 : 7 - ones);
  for (let byte = 1; byte < ones; byte++) number = number * 64 + (bits.unsigned(8) & 63);

  let length = sizeCode === 1 ? 192 : sizeCode < 6 ? 144 << sizeCode : 1 << sizeCode;
  if (sizeCode === 6 || sizeCode === 7) length = bits.unsigned(8 * (sizeCode - 5)) + 1;
  const rateBits = rateCode < 12 ? 0 : rateCode === 12 ? 8 : 16;
  bits.position += rateBits + 8;
  return { layout, length, end: (countsSamples ? number : number * info.maxBlock) + length };
}

/**
 * Decodes the frame at the reader's position and moves past it. `end` is the number of samples up
 * to its end. Gives null, and stays put, if no whole frame with a right checksum is there.
 */
export function readFrame(
  bits: BitReader,
  info: StreamInfo,
): { samples: Int32Array[]; end: number } | null {
  const start = bits.position;
  try {
    const { layout, length, end } = readFrameHeader(bits, info);
    const side = layout < LEFT_SIDE ? -1 : layout === SIDE_RIGHT ? 0 : 1;
    const samples: Int32Array[] = [];
    for (let channel = 0; channel < info.channels; channel++) {
      scratch[channel] ??= new Int32Array(2 ** 16);
      samples.push(scratch[channel].subarray(0, length));
      readSubframe(bits, info.sampleBits + Number(channel === side), samples[channel]);
    }
    bits.position = ((bits.position + 7) & ~7) + 16;
    if (crc16(bits.view, start >> 3, bits.position >> 3) === 0) {
      if (side >= 0) restoreStereo(layout, samples[0], samples[1]);
      return { samples, end };
    }
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
  }
  bits.position = start;
  return null;
}

function restoreStereo(layout: number, first: Int32Array, second: Int32Array): void {
  for (let i = 0; i < first.length; i++) {
    if (layout === SIDE_RIGHT) first[i] += second[i];
    else {
      if (layout === MID_SIDE) first[i] += (second[i] + 1) >> 1;
      second[i] = first[i] - second[i];
    }
  }
}

/** Decodes frames until one fails, or until `wanted` samples are there. */
export function readFrames(bits: BitReader, info: StreamInfo, wanted: number): Float32Array[] {
  const room = wanted + info.maxBlock;
  const channels = Array.from({ length: info.channels }, () => new Float32Array(room));
  let filled = 0;
  while (filled < wanted) {
    const samples = readFrame(bits, info)?.samples;
    if (!samples) break;
    if (filled + samples[0].length > room) throw corrupt('a FLAC frame is longer than stated');
    for (let channel = 0; channel < info.channels; channel++) {
      scaleInto(channels[channel], filled, samples[channel], 2 ** (1 - info.sampleBits));
    }
    filled += samples[0].length;
  }
  return channels.map((samples) => samples.subarray(0, filled));
}

function scaleInto(out: Float32Array, at: number, samples: Int32Array, scale: number): void {
  for (let i = 0; i < samples.length; i++) out[at + i] = samples[i] * scale;
}

/** FLAC inside another container. */
export async function open({ description }: Track): Promise<PacketDecoder> {
  const info = parseStreamInfo(description);
  return {
    decode(packets) {
      const bytes = Buffer.concat(packets);
      const bits = new BitReader(bytes);
      const channelData = readFrames(bits, info, packets.length * info.maxBlock);
      return {
        channelData,
        sampleRate: info.sampleRate,
        damaged: bits.position < 8 * bytes.length,
      };
    },
  };
}
