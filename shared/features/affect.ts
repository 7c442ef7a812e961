import type { Frames } from '../acoustics/frames.ts';
import { affectBasis } from './affect-basis.ts';
import { FORCE_FEATURES, forceOf } from './affect-force.ts';
import { TIMBRE_FEATURES, timbreOf } from './affect-timbre.ts';
import { TUNE_FEATURES, tuneOf } from './affect-tune.ts';
import { defineGroup } from './group.ts';

function prepare(frames: Frames) {
  const basis = affectBasis(frames);
  return { ...tuneOf(basis), ...timbreOf(basis), ...forceOf(basis) };
}

/**
 * The tone of one utterance, for the default friendliness model. Measures that tell as much of the
 * room as of the voice (harmonicity, shimmer, how fast sounds die away) are left out, and so are
 * level and duration.
 */
export const affectGroup = defineGroup<ReturnType<typeof prepare>>({
  name: 'affect',
  version: 1,
  scope: 'utterance',
  prepare,
  features: [...TUNE_FEATURES, ...TIMBRE_FEATURES, ...FORCE_FEATURES],
});
