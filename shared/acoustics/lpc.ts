import { FFT_SIZE, SPECTRUM_BINS } from './grid.ts';

const PRE_EMPHASIS = 0.9;
/** White noise 35 dB down keeps an empty band from drawing a pole. */
const NOISE_RATIO = 3e-4;
const MAX_ORDER = 16;
const previous = new Float64Array(MAX_ORDER + 1);

/** Per bin, the gain in power that takes the voice source's tilt out before prediction. */
export const EMPHASIS = new Float64Array(SPECTRUM_BINS).map(
  (_, bin) => 1 + PRE_EMPHASIS ** 2 - 2 * PRE_EMPHASIS * Math.cos((2 * Math.PI * bin) / FFT_SIZE),
);

/**
 * Linear prediction by the Levinson-Durbin recursion. Fills `filter` with the inverse filter
 * 1 + a1 z^-1 + ..., whose order is one less than its length, from as many autocorrelation lags.
 */
export function solvePrediction(correlation: Float64Array, filter: Float64Array): void {
  filter.fill(0);
  filter[0] = 1;
  let error = correlation[0] * (1 + NOISE_RATIO);
  for (let order = 1; order < filter.length && error > 0; order++) {
    let total = 0;
    for (let i = 0; i < order; i++) {
      total += filter[i] * correlation[order - i];
      previous[i] = filter[i];
    }
    const reflection = -total / error;
    if (!(Math.abs(reflection) < 1)) return;
    for (let i = 1; i < order; i++) filter[i] += reflection * previous[order - i];
    filter[order] = reflection;
    error *= 1 - reflection * reflection;
  }
}
