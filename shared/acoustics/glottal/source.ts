import type { Frames } from '../frames.ts';
import { STEP_SAMPLES } from '../grid.ts';
import { findSyllables } from '../syllables.ts';
import { findClosures } from './closures.ts';
import { fitLfPulse, type LfFit } from './lf-fit.ts';

/** Neighbouring cycles are much alike, so one stands for up to this many frames of a nucleus. */
const FRAMES_PER_FIT = 12;

/**
 * LF fits to cycles spread over the syllable nuclei. There the vocal tract is open and steady, and
 * so nearest to the all-pole filter that inverse filtering takes it for.
 */
export function measureSource(frames: Frames): LfFit[] {
  const { instants } = findClosures(frames);
  const fits: LfFit[] = [];
  let nearest = 0;
  for (const { nucleus } of findSyllables(frames)) {
    const length = nucleus.end - nucleus.start;
    const parts = Math.ceil(length / FRAMES_PER_FIT);
    for (let part = 0; part < parts; part++) {
      const middle = (nucleus.start + ((part + 0.5) * length) / parts) * STEP_SAMPLES;
      while (instants[nearest + 1] - middle < middle - instants[nearest]) nearest++;
      const frame = Math.floor(instants[nearest] / STEP_SAMPLES);
      if (!(frame >= nucleus.start && frame < nucleus.end)) continue;
      const fit = fitLfPulse(frames.samples, instants[nearest], frames.pitchHz[frame]);
      if (fit) fits.push(fit);
    }
  }
  return fits;
}
