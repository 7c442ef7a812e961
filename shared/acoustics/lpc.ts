const MAX_ORDER = 16;
const previous = new Float64Array(MAX_ORDER + 1);

/**
 * Linear prediction by the Levinson-Durbin recursion. Fills `filter` with the inverse filter
 * 1 + a1 z^-1 + ..., whose order is one less than its length, from as many autocorrelation lags.
 */
export function solvePrediction(correlation: Float64Array, filter: Float64Array): void {
  filter.fill(0);
  filter[0] = 1;
  let error = correlation[0];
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
