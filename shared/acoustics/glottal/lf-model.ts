import { clamp } from '../../statistics.ts';

/** The shape of one Liljencrants-Fant pulse (Fant, Liljencrants and Lin 1985). */
export interface LfShape {
  /** The return phase's time constant over the period. */
  ra: number;
  /** The closing time over the opening time. */
  rk: number;
  /** The share of the period from opening to closure. */
  oq: number;
}

/** The opening phase's frequency over F0. */
export function glottalFrequency({ rk, oq }: LfShape): number {
  return (1 + rk) / (2 * oq);
}

/** The usual pulse for an Rd from 0.3, pressed, to 2.7, breathy, by Fant's relations. */
export function shapeOfRd(rd: number): LfShape {
  const ra = (4.8 * rd - 1) / 100;
  const rk = (22.4 + 11.8 * rd) / 100;
  const rg = rk / (4 * ((0.11 * rd) / (0.5 + 1.2 * rk) - ra));
  return { ra, rk, oq: (1 + rk) / (2 * rg) };
}

/** The inverse of `shapeOfRd`, kept to the range in which the relations hold. */
export function rdOfShape(shape: LfShape): number {
  const { ra, rk } = shape;
  return clamp(((0.5 + 1.2 * rk) * (rk / (4 * glottalFrequency(shape)) + ra)) / 0.11, 0.3, 2.7);
}

/**
 * The first `count` Fourier coefficients of a train of flow derivatives whose trough is -1 at time
 * 0, as real and imaginary parts in turn. With the period as the unit of time, the pulse is
 * -e^(alpha t) sin(omega (t + oq)) / sin(omega oq) while open, then a decay at the rate epsilon.
 * Being exact, the coefficients resolve a return phase shorter than one sample.
 */
export function lfHarmonics(shape: LfShape, count: number, harmonics: Float64Array): void {
  const { ra, rk, oq } = shape;
  const omega = (Math.PI * (1 + rk)) / oq;
  const sine = Math.sin(omega * oq);
  const cotangent = Math.cos(omega * oq) / sine;
  const epsilon = decayRate(ra, 1 - oq);
  const leftOver = 1 - epsilon * ra;
  const returnArea = 1 / epsilon - ((1 - oq) * leftOver) / (epsilon * ra);
  const alpha = growthRate(omega, oq, cotangent, sine, returnArea);
  const onset = (omega * Math.exp(-alpha * oq)) / sine;
  const stepRe = Math.cos(2 * Math.PI * oq);
  const stepIm = Math.sin(2 * Math.PI * oq);
  // e^(i w oq), which is also e^(-i w (1 - oq)).
  let turnRe = 1;
  let turnIm = 0;
  for (let k = 0; k < count; k++) {
    const w = 2 * Math.PI * (k + 1);
    const nextRe = turnRe * stepRe - turnIm * stepIm;
    turnIm = turnRe * stepIm + turnIm * stepRe;
    turnRe = nextRe;
    // Open: -(alpha - i w - omega cot + onset turn) / ((alpha - i w)^2 + omega^2).
    const topRe = omega * cotangent - alpha - onset * turnRe;
    const topIm = w - onset * turnIm;
    const underRe = alpha * alpha - w * w + omega * omega;
    const underIm = -2 * alpha * w;
    const open = 1 / (underRe * underRe + underIm * underIm);
    // Return: (leftOver (1 - turn) / (i w ra) - 1) / (epsilon + i w).
    const tail = leftOver / (w * ra);
    const backRe = -tail * turnIm - 1;
    const backIm = -tail * (1 - turnRe);
    const back = 1 / (epsilon * epsilon + w * w);
    harmonics[2 * k] =
      (topRe * underRe + topIm * underIm) * open + (backRe * epsilon + backIm * w) * back;
    harmonics[2 * k + 1] =
      (topIm * underRe - topRe * underIm) * open + (backIm * epsilon - backRe * w) * back;
  }
}

/** Solves epsilon ra = 1 - e^(-epsilon closed) by Newton's method; `ra` is less than `closed`. */
function decayRate(ra: number, closed: number): number {
  let epsilon = 1 / ra;
  for (let step = 0; step < 20; step++) {
    const leftOver = Math.exp(-epsilon * closed);
    const change = (epsilon * ra - 1 + leftOver) / (ra - closed * leftOver);
    epsilon -= change;
    if (Math.abs(change) < 1e-4 * epsilon) break;
  }
  return epsilon;
}

/** The alpha at which as much air flows in as the return phase takes back, by Newton's method. */
function growthRate(
  omega: number,
  oq: number,
  cotangent: number,
  sine: number,
  returnArea: number,
): number {
  let alpha = 0;
  for (let step = 0; step < 30; step++) {
    const onset = (omega * Math.exp(-alpha * oq)) / sine;
    const excess = alpha - omega * cotangent + onset + returnArea * (alpha * alpha + omega * omega);
    const change = excess / (1 - oq * onset + 2 * alpha * returnArea);
    alpha -= change;
    if (Math.abs(change) < 1e-3) break;
  }
  return alpha;
}
