import { ANALYSIS_RATE_HZ } from '../audio/stream.ts';
import { clamp } from '../statistics.ts';
import { powerToDb } from './decibels.ts';
import { FFT_SIZE } from './grid.ts';
import { windowCorrelation } from './spectrum.ts';

/** The true peak is sought this many samples either side of the tracked period. */
const SEARCH_SAMPLES = 0.25;
/** Keeps the ratio within 40 dB of zero, past which a 40 ms window cannot tell. */
const SMALLEST_SHARE = 1e-4;

/**
 * The harmonics-to-noise ratio of a voiced frame's power spectrum (Boersma 1993): the normalised
 * autocorrelation at the pitch period is the periodic share of the energy, and the rest is noise.
 */
export function harmonicityDb(power: Float32Array, pitchHz: number): number {
  const period = ANALYSIS_RATE_HZ / pitchHz;
  const [early, onTime, late] = [-SEARCH_SAMPLES, 0, SEARCH_SAMPLES].map(
    (shift) => 2 * Math.cos((2 * Math.PI * (period + shift)) / FFT_SIZE),
  );
  // Clenshaw's recurrence sums the spectrum's cosine series at three fractional lags at once.
  let total = 0;
  let a1 = 0;
  let a2 = 0;
  let b1 = 0;
  let b2 = 0;
  let c1 = 0;
  let c2 = 0;
  for (let bin = power.length - 1; bin > 0; bin--) {
    const value = power[bin];
    const a = value - a2 + early * a1;
    const b = value - b2 + onTime * b1;
    const c = value - c2 + late * c1;
    a2 = a1;
    a1 = a;
    b2 = b1;
    b1 = b;
    c2 = c1;
    c1 = c;
    total += value;
  }
  const before = (a1 * early) / 2 - a2;
  const middle = (b1 * onTime) / 2 - b2;
  const after = (c1 * late) / 2 - c2;
  const bend = 2 * middle - before - after;
  const shift = bend > 0 ? clamp((after - before) / (2 * bend), -2, 2) : 0;
  const peak = middle + (shift * (after - before) - shift ** 2 * bend) / 2;
  const share = peak / total / windowCorrelation(period + shift * SEARCH_SAMPLES);
  const periodic = clamp(share > 1 ? 1 / share : share, SMALLEST_SHARE, 1 - SMALLEST_SHARE);
  return powerToDb(periodic / (1 - periodic));
}
