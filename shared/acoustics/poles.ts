import { ANALYSIS_RATE_HZ } from '../audio/stream.ts';

const MAX_STEPS = 60;
const TOLERANCE = 1e-7;

export interface Resonance {
  hz: number;
  bandwidthHz: number;
}

/**
 * The resonances of an all-pole filter of even order, lowest first. Bairstow's method takes one
 * quadratic factor z^2 - sum z + product out of the polynomial at a time. `filter` is used up.
 */
export function findResonances(filter: Float64Array): Resonance[] {
  const resonances: Resonance[] = [];
  for (let order = filter.length - 1; order >= 2; order -= 2) {
    const factor = order > 2 ? findFactor(filter, order) : [-filter[1], filter[2]];
    if (factor === null) break;
    const [sum, product] = factor;
    filter[1] += sum;
    for (let i = 2; i <= order - 2; i++) filter[i] += sum * filter[i - 1] - product * filter[i - 2];
    // Otherwise both poles are real, and only tilt the spectrum.
    if (sum * sum >= 4 * product) continue;
    resonances.push({
      hz: (Math.acos(sum / (2 * Math.sqrt(product))) * ANALYSIS_RATE_HZ) / (2 * Math.PI),
      bandwidthHz: (-Math.log(product) * ANALYSIS_RATE_HZ) / (2 * Math.PI),
    });
  }
  return resonances.sort((a, b) => a.hz - b.hz);
}

/** Newton's steps on the division's remainder, from starts spread round the unit circle. */
function findFactor(filter: Float64Array, order: number): number[] | null {
  for (let start = 0; start < 8; start++) {
    let sum = 1.9 * Math.cos(0.3 + 2.4 * start);
    let product = 0.9;
    for (let step = 0; step < MAX_STEPS; step++) {
      // The last terms of the quotient b, and of c, the quotient of that.
      let [b0, b1, c1, c2, c3] = [1, 0, 0, 0, 0];
      for (let i = 1; i <= order; i++) {
        c3 = c2;
        c2 = c1;
        c1 = b0 + sum * c2 - product * c3;
        const next = filter[i] + sum * b0 - product * b1;
        b1 = b0;
        b0 = next;
      }
      const determinant = c2 * c2 - c1 * c3;
      const sumStep = (b0 * c3 - b1 * c2) / determinant;
      const productStep = (b0 * c2 - b1 * c1) / determinant;
      const size = Math.abs(sumStep) + Math.abs(productStep);
      const damping = Math.min(1, 0.7 / size);
      sum += damping * sumStep;
      product += damping * productStep;
      if (size < TOLERANCE) return [sum, product];
    }
  }
  return null;
}
