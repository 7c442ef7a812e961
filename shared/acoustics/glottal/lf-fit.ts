import { ANALYSIS_RATE_HZ } from '../../audio/stream.ts';
import { cycleHarmonics } from './harmonics.ts';
import { sourceMatcher } from './inverse-filter.ts';
import { type LfShape, lfHarmonics, rdOfShape, shapeOfRd } from './lf-model.ts';

/** Inside a telephone band and every resampler's pass band. */
const HIGHEST_HZ = 3200;
/** Fewer, above a pitch of 457 Hz, hold fewer numbers than the fit has unknowns. */
const FEWEST_HARMONICS = 7;

const GRID_SHAPES = [0.4, 0.7, 1, 1.4, 1.9, 2.5].map(shapeOfRd);
const GRID_DELAYS = [-1.5, 0, 1.5];
const LONGEST_DELAY = 6;
/** The axes of the search, in order: delay in samples, ln Ra, Rk and Oq. */
const FIRST_STEPS = [0.6, 0.5, 0.08, 0.08];
const SWEEPS = 6;

/** An error below this is noise, and not worth a strange shape. */
const ERROR_FLOOR = 0.003;
/** Where the signal cannot tell, this slight pull toward Fant's relations decides. */
const PRIOR_WEIGHT = 0.1;

export interface LfFit extends LfShape {
  /** The flow derivative's trough, in the samples' unit. */
  ee: number;
}

/**
 * Fits an LF pulse to the inverse-filtered cycle round one closure, of either polarity: first on a
 * grid of Rd, then freely in Ra, Rk, Oq and the instant of closure, by a compass search.
 * Null where the cycle is cut off, or has too few harmonics.
 */
export function fitLfPulse(samples: Float32Array, closure: number, pitchHz: number): LfFit | null {
  const period = ANALYSIS_RATE_HZ / pitchHz;
  const count = Math.floor(HIGHEST_HZ / pitchHz);
  if (count < FEWEST_HARMONICS || closure < period || closure + period >= samples.length)
    return null;
  const match = sourceMatcher(cycleHarmonics(samples, closure, period, count), period);
  const source = new Float64Array(2 * count);
  const best: LfFit = { ra: 0, rk: 0, oq: 0, ee: 0 };
  let bestDelay = 0;
  let bestCost = Number.POSITIVE_INFINITY;
  /** Tries one shape at each of some delays. */
  const improves = (shape: LfShape, delays: readonly number[]): boolean => {
    if (!isPossible(shape)) return false;
    lfHarmonics(shape, count, source);
    const penalty = PRIOR_WEIGHT * strangeness(shape);
    const before = bestCost;
    for (const delay of delays) {
      const { error, gain } = match(source, delay);
      const cost = Math.log(error + ERROR_FLOOR) + penalty;
      if (!(cost < bestCost) || Math.abs(delay) > LONGEST_DELAY) continue;
      Object.assign(best, shape).ee = Math.abs(gain);
      bestDelay = delay;
      bestCost = cost;
    }
    return bestCost < before;
  };
  for (const shape of GRID_SHAPES) improves(shape, GRID_DELAYS);
  if (bestCost === Number.POSITIVE_INFINITY) return null;
  compassSearch(FIRST_STEPS, (axis, step) =>
    improves(
      {
        ra: axis === 1 ? best.ra * Math.exp(step) : best.ra,
        rk: axis === 2 ? best.rk + step : best.rk,
        oq: axis === 3 ? best.oq + step : best.oq,
      },
      [axis === 0 ? bestDelay + step : bestDelay],
    ),
  );
  return best;
}

/** Steps along each axis in turn, the way that last helped first. When neither helps, it halves. */
function compassSearch(
  firstSteps: readonly number[],
  moves: (axis: number, step: number) => boolean,
): void {
  const steps = [...firstSteps];
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (let axis = 0; axis < steps.length; axis++) {
      if (moves(axis, steps[axis])) continue;
      steps[axis] *= moves(axis, -steps[axis]) ? -1 : 0.5;
    }
  }
}

/** Wider than the range of Rd, and narrow enough that the model's equations have a solution. */
function isPossible({ ra, rk, oq }: LfShape): boolean {
  return oq >= 0.25 && oq <= 0.95 && rk >= 0.12 && rk <= 0.7 && ra >= 0.003 && ra <= 0.7 * (1 - oq);
}

/** The squared distance from the usual pulse of the same Rd, in rough standard deviations. */
function strangeness(shape: LfShape): number {
  const usual = shapeOfRd(rdOfShape(shape));
  return (Math.log(shape.ra / usual.ra) / 0.7) ** 2 + ((shape.rk - usual.rk) / 0.1) ** 2;
}
