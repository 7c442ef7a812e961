import type { Piece } from '../../features/recording.ts';
import type { Perception } from '../analysis.ts';
import { AFFECT_GROUP, inputNames, valuesOf } from './inputs.ts';

const TILT = inputNames('network').indexOf('tiltMean');
/** The tilt of a voice that is neither soft nor hard, and how much more makes one clearly soft. */
const ORDINARY_TILT_DB = 4.5;
const TILT_STEP_DB = 3;

/**
 * Softness, 0..1, where no listener has rated it. The paper calls a sound soft when it is free of
 * loudness and stridency; a raised or strident voice has a flat spectrum, whatever the gain.
 */
export function softnessIndex(piece: Piece): number {
  const tiltDb = valuesOf(piece, AFFECT_GROUP)[TILT];
  return Number.isFinite(tiltDb)
    ? 1 / (1 + Math.exp((ORDINARY_TILT_DB - tiltDb) / TILT_STEP_DB))
    : 0.5;
}

/**
 * Friendliness, 0..1, where no listener has rated it. It rises with happiness and softness and falls
 * with anger (the paper's section 3.2). The weights are a choice. They span the scale, put a plain
 * neutral voice in the middle, and count softness least because it follows the microphone most.
 */
export function derivedFriendliness({ happiness, anger, softness }: Perception): number {
  return 0.4 + 0.4 * (happiness - anger) + 0.2 * softness;
}
