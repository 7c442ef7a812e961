import { MAX_CANDIDATES, type PitchCandidates } from './pitch-candidates.ts';

/** Only frames this periodic speak for the voice, so a click or a slammed door does not. */
const CLEAR_HEIGHT = 0.6;
/** The reference level fades by 3 dB a second, so a quiet speaker is judged by their own level, */
const FADE_DB = 0.03;
/** but stops here under the loudest voice, so that hum in a long pause stays unvoiced. */
const MAX_FADE_DB = 15;
/** The usual pitch forgets with a time constant of 0.8 s. */
const MEMORY = 1 - 1 / 80;

/** What the clearly voiced frames round each frame are like. */
export interface PitchContext {
  /** Their peak level. */
  referenceDb: Float32Array;
  /** Their mean pitch, in the candidates' octaves; NaN where there are none. */
  usualOctave: Float64Array;
}

export function pitchContext(candidates: PitchCandidates): PitchContext {
  const { counts, heights, octaves, voiceBandDb } = candidates;
  const count = counts.length;
  const referenceDb = new Float32Array(count).fill(Number.NEGATIVE_INFINITY);
  const weights = new Float64Array(count);
  const usualOctave = new Float64Array(count);
  let loudestDb = Number.NEGATIVE_INFINITY;
  for (let frame = 0; frame < count; frame++) {
    const best = strongestCandidate(candidates, frame);
    if (heights[best] <= CLEAR_HEIGHT) continue;
    referenceDb[frame] = voiceBandDb[frame];
    loudestDb = Math.max(loudestDb, voiceBandDb[frame]);
    // The root of the amplitude lets loud frames lead without silencing the rest.
    weights[frame] =
      (heights[best] - CLEAR_HEIGHT) * Math.exp((Math.LN10 / 40) * voiceBandDb[frame]);
    usualOctave[frame] = weights[frame] * octaves[best];
  }
  const carry = (from: number, to: number): void => {
    referenceDb[to] = Math.max(
      referenceDb[to],
      referenceDb[from] - FADE_DB,
      loudestDb - MAX_FADE_DB,
    );
    weights[to] += MEMORY * weights[from];
    usualOctave[to] += MEMORY * usualOctave[from];
  };
  for (let frame = 1; frame < count; frame++) carry(frame - 1, frame);
  for (let frame = count - 2; frame >= 0; frame--) carry(frame + 1, frame);
  for (let frame = 0; frame < count; frame++) usualOctave[frame] /= weights[frame];
  return { referenceDb, usualOctave };
}

/** An index into the candidates' tables. A frame with none gives an entry of height 0. */
export function strongestCandidate({ counts, strengths }: PitchCandidates, frame: number): number {
  const first = frame * MAX_CANDIDATES;
  let best = first;
  for (let i = first + 1; i < first + counts[frame]; i++)
    if (strengths[i] > strengths[best]) best = i;
  return best;
}
