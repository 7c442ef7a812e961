import { decoder, demuxASF } from '@audio/decode-wma';
import { piecesOf, readBuffer, slice } from '../bytes.ts';
import { type Admit, corrupt, type Runs, unsupported } from '../reader.ts';
import type { ByteSource } from '../stream.ts';

/** Windows Media Audio 1, 2, Pro and Lossless. */
const WMA_TAGS = [0x160, 0x161, 0x162, 0x163];
const VIDEO_STREAM = Buffer.from('c0ef19bc4d5bcf11a8fd00805f5c442b', 'hex');
const DATA_HEADER_BYTES = 50;
const MAX_HEADER_BYTES = 2 ** 24;
const RUN_BYTES = 2 ** 14;

/** A Windows Media file is a header object, then a data object of packets that have one size. */
export async function* read(source: ByteSource, admit: Admit): Runs {
  const dataStart = Number((await readBuffer(source, 16, 8)).readBigUInt64LE());
  if (dataStart > MAX_HEADER_BYTES) throw corrupt(`its header has ${dataStart} bytes`);
  const header = await readBuffer(source, 0, dataStart + DATA_HEADER_BYTES);
  const statedBytes = Number(header.readBigUInt64LE(dataStart + 16)) - DATA_HEADER_BYTES;
  // The library would decode the packets of a picture as sound.
  if (header.includes(VIDEO_STREAM)) throw unsupported('Windows Media Video');
  const { formatTag, channels, duration, packetSize, blockAlign } = demuxASF(header);
  if (!WMA_TAGS.includes(formatTag))
    throw unsupported(`The codec 0x${formatTag.toString(16)} in ASF`);
  if (!(packetSize > 0 && blockAlign > 0)) throw corrupt('its packets have no size');
  admit({ channels, seconds: duration });

  const packets = slice(source, header.length, statedBytes > 0 ? statedBytes : undefined);
  const wma = await decoder();
  try {
    wma.decode(header);
    for await (const bytes of piecesOf(packets, RUN_BYTES)) yield wma.decode(bytes);
    yield wma.flush();
    return packets.size >= statedBytes && packets.size % packetSize === 0;
  } finally {
    wma.free();
  }
}
