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
/** A search point holds these, in order: delay in samples, ln Ra, Rk and Oq. */
const FIRST_STEPS = [0.6, 0.5, 0.08, 0.08];
const HALVINGS = 4;
const SWEEPS = 3;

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
  let best: { point: number[]; cost: number; fit: LfFit | null } = {
    point: [],
    cost: Number.POSITIVE_INFINITY,
    fit: null,
  };
  const improves = (point: number[]): boolean => {
    const shape = { ra: Math.exp(point[1]), rk: point[2], oq: point[3] };
    if (!isPossible(shape) || Math.abs(point[0]) > LONGEST_DELAY) return false;
    lfHarmonics(shape, count, source);
    const { error, gain } = match(source, point[0]);
    const cost = Math.log(error + ERROR_FLOOR) + PRIOR_WEIGHT * strangeness(shape);
    if (!(cost < best.cost)) return false;
    best = { point, cost, fit: { ra: shape.ra, rk: shape.rk, oq: shape.oq, ee: Math.abs(gain) } };
    return true;
  };
  for (const { ra, rk, oq } of GRID_SHAPES) {
    for (const delay of GRID_DELAYS) improves([delay, Math.log(ra), rk, oq]);
  }
  if (best.fit === null) return null;
  const moves = (axis: number, step: number): boolean =>
    improves(best.point.with(axis, best.point[axis] + step));
  for (let halving = 0; halving < HALVINGS; halving++) {
    for (let sweep = 0, moved = true; sweep < SWEEPS && moved; sweep++) {
      moved = false;
      for (let axis = 0; axis < FIRST_STEPS.length; axis++) {
        const step = FIRST_STEPS[axis] / (1 << halving);
        if (moves(axis, step) || moves(axis, -step)) moved = true;
      }
    }
  }
  return best.fit;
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
