import type { Piece } from '../../features/recording.ts';
import type { Perception } from '../analysis.ts';
import { AFFECT_GROUP, inputNames, valuesOf } from './inputs.ts';

/**
 * The paper's listeners judged softness by pitch and timbre. Each term is 0 for an ordinary voice
 * and gains `weight` for each unit of its feature.
 */
const SOFTNESS_TERMS = [
  { name: 'tiltMean', ordinary: 5, weight: 0.2 },
  { name: 'tuneP50', ordinary: 10, weight: -0.04 },
].map((term) => ({ ...term, index: inputNames('network').indexOf(term.name) }));

const EMOTION_WEIGHT = 0.35;
const SOFTNESS_WEIGHT = 1 - 2 * EMOTION_WEIGHT;

/** Softness, 0..1, where no listener has rated it: high for a dark tone and an unraised voice. */
export function softnessIndex(piece: Piece): number {
  const values = valuesOf(piece, AFFECT_GROUP);
  let total = 0;
  for (const { index, ordinary, weight } of SOFTNESS_TERMS) {
    if (Number.isFinite(values[index])) total += weight * (values[index] - ordinary);
  }
  return 1 / (1 + Math.exp(-total));
}

/**
 * Friendliness, 0..1, where no listener has rated it. It rises with happiness and softness and falls
 * with anger (the paper's section 3.2). The weights are a choice; they make it span the scale.
 */
export function derivedFriendliness({ happiness, anger, softness }: Perception): number {
  return EMOTION_WEIGHT * (1 + happiness - anger) + SOFTNESS_WEIGHT * softness;
}
