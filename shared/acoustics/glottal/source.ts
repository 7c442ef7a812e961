import { type Frames, spansWhere } from '../frames.ts';
import { STEP_SAMPLES } from '../grid.ts';
import { findClosures } from './closures.ts';
import { fitLfPulse, type LfFit } from './lf-fit.ts';

/** Neighbouring cycles are much alike, so one stands for up to this many frames: about a syllable. */
const FRAMES_PER_FIT = 20;
/** Voicing this far under the loudest is mostly that of consonants. */
const VOWEL_RANGE_DB = 20;
/** Closures are sought this far round each chosen frame, which takes in a cycle to either side. */
const NEAR_FRAMES = 1;

/**
 * LF fits to the loudest cycle of each stretch of voicing. There the vocal tract is open, and so
 * nearest to the all-pole filter that inverse filtering takes it for.
 */
export function measureSource(frames: Frames): LfFit[] {
  const chosen = vowelFrames(frames);
  const wanted = new Uint8Array(frames.count);
  for (const frame of chosen)
    wanted.fill(1, Math.max(0, frame - NEAR_FRAMES), frame + NEAR_FRAMES + 1);
  const { instants } = findClosures(frames, (frame) => wanted[frame] === 1);
  const fits: LfFit[] = [];
  let nearest = 0;
  for (const frame of chosen) {
    const middle = (frame + 0.5) * STEP_SAMPLES;
    while (instants[nearest + 1] - middle < middle - instants[nearest]) nearest++;
    if (!(Math.abs(instants[nearest] - middle) <= STEP_SAMPLES)) continue;
    const fit = fitLfPulse(frames.samples, instants[nearest], frames.pitchHz[frame]);
    if (fit) fits.push(fit);
  }
  return fits;
}

function vowelFrames({ count, pitchHz, levelDb }: Frames): number[] {
  const chosen: number[] = [];
  let loudestDb = Number.NEGATIVE_INFINITY;
  for (const { start, end } of spansWhere(count, (frame) => pitchHz[frame] > 0)) {
    const parts = Math.ceil((end - start) / FRAMES_PER_FIT);
    const edge = (part: number): number => start + Math.round((part * (end - start)) / parts);
    for (let part = 0; part < parts; part++) {
      let best = edge(part);
      for (let i = best + 1; i < edge(part + 1); i++) if (levelDb[i] > levelDb[best]) best = i;
      chosen.push(best);
      loudestDb = Math.max(loudestDb, levelDb[best]);
    }
  }
  return chosen.filter((frame) => levelDb[frame] > loudestDb - VOWEL_RANGE_DB);
}
