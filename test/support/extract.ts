import { bytesSource } from '../../shared/audio/sources.ts';
import { type ExtractOptions, extractFeatures } from '../../shared/features/extract.ts';
import type { Piece } from '../../shared/features/recording.ts';
import { RATE_HZ } from './sounds.ts';
import { encodeWav } from './wav.ts';

export const sourceOf = (...channels: Float32Array[]) => bytesSource(encodeWav(channels, RATE_HZ));

/** Who speaks when on these channels. No feature group is measured unless it is asked for. */
export function extractFrom(channels: Float32Array[], options: ExtractOptions = {}) {
  return extractFeatures(sourceOf(...channels), { groups: [], ...options });
}

/** How many seconds of these pieces lie between two times. */
export function secondsWithin(pieces: Pick<Piece, 'start' | 'end'>[], from: number, to: number) {
  return pieces.reduce(
    (total, { start, end }) => total + Math.max(0, Math.min(end, to) - Math.max(start, from)),
    0,
  );
}
