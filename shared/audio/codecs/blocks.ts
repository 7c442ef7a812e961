import { piecesOf } from '../bytes.ts';
import type { Admit, Run, Runs } from '../reader.ts';
import type { ByteSource } from '../stream.ts';

/** A codec whose blocks all have one size and one duration. */
export interface BlockCodec {
  channels: number;
  blockBytes: number;
  blockSeconds: number;
  /** Decodes the whole blocks among these bytes. */
  decode(bytes: Uint8Array): Run;
}

const RUN_BYTES = 2 ** 17;

/** Decodes `data`, which is whole if it has the stated size or none is stated. */
export async function* readBlocks(
  data: ByteSource,
  codec: BlockCodec,
  admit: Admit,
  statedBytes = 0,
): Runs {
  const { channels, blockBytes, blockSeconds } = codec;
  admit({ channels, seconds: Math.floor(data.size / blockBytes) * blockSeconds });
  for await (const bytes of piecesOf(data, Math.ceil(RUN_BYTES / blockBytes) * blockBytes)) {
    yield codec.decode(bytes);
  }
  return data.size >= statedBytes - (statedBytes % blockBytes);
}
