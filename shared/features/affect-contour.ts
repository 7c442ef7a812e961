import { weightedMean } from '../statistics.ts';
import { changes, weightedCovariance } from './style-basis.ts';

/** A value for each frame of an utterance, and how far that frame counts: 0 where it has none. */
export interface Contour {
  values: Float64Array;
  weights: Float64Array;
}

const STEPS = 200;
const histogram = new Float64Array(STEPS);

export function centreOf({ values, weights }: Contour): number {
  return weightedMean(values, weights);
}

export function spreadOf({ values, weights }: Contour): number {
  return Math.sqrt(Math.max(0, weightedCovariance(values, values, weights)));
}

/** The correlation of a contour with a track that has a value wherever the contour has. */
export function linkOf(contour: Contour, track: Float64Array): number {
  const { values, weights } = contour;
  const spreads = spreadOf(contour) * spreadOf({ values: track, weights });
  return spreads > 1e-6 ? weightedCovariance(values, track, weights) / spreads : Number.NaN;
}

/** The values under which these rising shares of the weight lie, read from a fine histogram. */
export function percentilesOf({ values, weights }: Contour, shares: readonly number[]): number[] {
  let lowest = Number.POSITIVE_INFINITY;
  let highest = Number.NEGATIVE_INFINITY;
  let total = 0;
  for (let i = 0; i < values.length; i++) {
    if (!(weights[i] > 0)) continue;
    if (values[i] < lowest) lowest = values[i];
    if (values[i] > highest) highest = values[i];
    total += weights[i];
  }
  if (total === 0) return shares.map(() => Number.NaN);
  const width = (highest - lowest + 1e-6) / STEPS;
  histogram.fill(0);
  for (let i = 0; i < values.length; i++) {
    if (weights[i] > 0) histogram[Math.floor((values[i] - lowest) / width)] += weights[i] / total;
  }
  let step = 0;
  let under = 0;
  return shares.map((share) => {
    while (under + histogram[step] < share) under += histogram[step++];
    return lowest + width * (step + (share - under) / histogram[step]);
  });
}

/**
 * The contour's first three cosine components over the utterance: how far it falls from start to
 * end, how far it sags in the middle, and how far it falls, rises and falls again.
 */
export function shapeOf(contour: Contour): number[] {
  const { values, weights } = contour;
  const centre = centreOf(contour);
  const angle = Math.PI / values.length;
  const turn = 2 * Math.cos(angle);
  let cosine = Math.cos(angle / 2);
  let previous = cosine;
  let fall = 0;
  let sag = 0;
  let wave = 0;
  let weight = 0;
  for (let i = 0; i < values.length; i++) {
    const offset = weights[i] * (values[i] - centre);
    fall += offset * cosine;
    sag += offset * (2 * cosine * cosine - 1);
    wave += offset * cosine * (4 * cosine * cosine - 3);
    weight += weights[i];
    const next = turn * cosine - previous;
    previous = cosine;
    cosine = next;
  }
  return [fall / weight, sag / weight, wave / weight];
}

/** The change over `lag` frames. It counts as far as both ends do, and not at all past `limit`. */
export function movesOf(contour: Contour, lag: number, limit = Number.POSITIVE_INFINITY): Contour {
  const values = changes(contour.values, lag);
  const weights = new Float64Array(values.length);
  for (let i = 0; i < values.length; i++) {
    if (Math.abs(values[i]) < limit) weights[i] = contour.weights[i] * contour.weights[i + lag];
  }
  return { values, weights };
}

/** The mean upward and downward parts of some moves, and the share of them that go up. */
export function riseAndFall({ values, weights }: Contour) {
  let rise = 0;
  let net = 0;
  let rising = 0;
  let weight = 0;
  for (let i = 0; i < values.length; i++) {
    const up = weights[i] * Number(values[i] > 0);
    rise += up * values[i];
    rising += up;
    net += weights[i] * values[i];
    weight += weights[i];
  }
  const fall = Math.max(0, rise - net);
  return { rise: rise / weight, fall: fall / weight, risingShare: rising / weight };
}

/** The mean size of some moves. */
export function speedOf(moves: Contour): number {
  const { rise, fall } = riseAndFall(moves);
  return rise + fall;
}
