import { ANALYSIS_RATE_HZ } from '../audio/stream.ts';
import { createRealFft } from './fft.ts';
import { FFT_SIZE, hannWindow, SPECTRUM_BINS, WINDOW_SAMPLES } from './grid.ts';

const MIN_LAG = 13;
const MAX_LAG = 123;
const SLOTS = 6;
const fft = createRealFft(FFT_SIZE);
const hann = hannWindow(WINDOW_SAMPLES);
const overlap = new Float32Array(MAX_LAG + 2).map((_, lag) =>
  hann.reduce((total, value, i) => total + value * (hann[i + lag] ?? 0), 0),
);

/** Pitch in semitones above 100 Hz. */
export function semitones(hz: number): number {
  return 12 * Math.log2(hz / 100);
}

/** Boersma's (1993) method: peaks of each frame's autocorrelation, and the best path through them. */
export function trackPitch(
  power: Float32Array,
  levelDb: Float32Array,
): { pitchHz: Float32Array; periodicity: Float32Array } {
  const count = levelDb.length;
  const loudest = levelDb.reduce((a, b) => Math.max(a, b), -200);
  const octave = new Float32Array(count * SLOTS);
  const height = new Float32Array(count * SLOTS);
  const score = new Float64Array(count * SLOTS).fill(-1e9);
  const from = new Uint8Array(count * SLOTS);
  const { signal, spectrum } = fft;
  for (let frame = 0; frame < count; frame++) {
    const at = frame * SLOTS;
    for (let bin = 3; bin < SPECTRUM_BINS; bin++) {
      spectrum[2 * bin] = power[frame * SPECTRUM_BINS + bin];
    }
    fft.inverse();
    score[at] = 0.45 + Math.max(0, loudest - levelDb[frame] - 28) * 0.04;
    const r = (lag: number) => (signal[lag] * overlap[0]) / (signal[0] * overlap[lag]);
    for (let lag = MIN_LAG; lag <= MAX_LAG; lag++) {
      if (!(signal[lag] > 0 && r(lag) > r(lag - 1) && r(lag) >= r(lag + 1))) continue;
      const shift = (0.5 * (r(lag + 1) - r(lag - 1))) / (2 * r(lag) - r(lag - 1) - r(lag + 1));
      const peak = Math.min(1, r(lag) + 0.25 * shift * (r(lag + 1) - r(lag - 1)));
      const position = Math.log2(MAX_LAG / (lag + shift));
      let weakest = at + 1;
      for (let i = at + 2; i < at + SLOTS; i++) if (score[i] < score[weakest]) weakest = i;
      height[at] = Math.max(height[at], peak);
      if (peak + 0.02 * position <= score[weakest]) continue;
      score[weakest] = peak + 0.02 * position;
      octave[weakest] = position;
      height[weakest] = peak;
    }
    for (let slot = 0; slot < SLOTS && frame > 0; slot++) {
      let best = Number.NEGATIVE_INFINITY;
      for (let last = 0; last < SLOTS; last++) {
        const jump = 0.35 * Math.abs(octave[at + slot] - octave[at - SLOTS + last]);
        const total = score[at - SLOTS + last] - (slot && last ? jump : slot || last ? 0.14 : 0);
        if (total > best) [best, from[at + slot]] = [total, last];
      }
      score[at + slot] += best;
    }
  }
  const pitchHz = new Float32Array(count);
  const periodicity = new Float32Array(count);
  const ends = score.subarray(-SLOTS);
  for (let frame = count - 1, slot = ends.indexOf(Math.max(...ends)); frame >= 0; frame--) {
    const at = frame * SLOTS + slot;
    if (slot > 0) pitchHz[frame] = (ANALYSIS_RATE_HZ / MAX_LAG) * 2 ** octave[at];
    periodicity[frame] = height[at];
    slot = from[at];
  }
  return { pitchHz, periodicity };
}
