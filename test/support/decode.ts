import { openAudio } from '../../shared/audio/open.ts';
import { bytesSource, withFileSource } from '../../shared/audio/sources.ts';
import type { AudioOptions, ByteSource } from '../../shared/audio/stream.ts';

export function joinSamples(parts: Float32Array[]): Float32Array {
  const joined = new Float32Array(parts.reduce((length, part) => length + part.length, 0));
  let at = 0;
  for (const part of parts) {
    joined.set(part, at);
    at += part.length;
  }
  return joined;
}

async function decodeSource(source: ByteSource, options: AudioOptions) {
  const audio = await openAudio(source, options);
  const blocks: Float32Array[][] = [];
  for await (const block of audio.blocks) blocks.push(block);
  const channels = Array.from({ length: audio.channels }, (_, channel) =>
    joinSamples(blocks.map((block) => block[channel])),
  );
  return { channels, truncated: audio.truncated, clippedShare: audio.clippedShare };
}

/** A whole recording at the analysis rate, with what was noticed about it. */
export function decodeBytes(bytes: Uint8Array, options: AudioOptions = {}) {
  return decodeSource(bytesSource(bytes), options);
}

/** A file's channels at the analysis rate. */
export async function decodeFile(path: string): Promise<Float32Array[]> {
  return (await withFileSource(path, (source) => decodeSource(source, { name: path }))).channels;
}
