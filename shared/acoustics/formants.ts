import { ANALYSIS_RATE_HZ } from '../audio/stream.ts';
import { clamp } from '../statistics.ts';
import { BIN_HZ } from './grid.ts';
import { EMPHASIS, solvePrediction } from './lpc.ts';
import { findResonances, type Resonance } from './poles.ts';

/** Two poles for each of four formants. More poles settle on single harmonics of a high voice. */
const ORDER = 8;
/** Roughly where F1 to F3 lie over all vowels, with a wide spread in natural logarithms. */
const USUAL_HZ = [520, 1520, 2620];
const USUAL_SPREAD = [0.7, 0.6, 0.3];
/** A resonance this much wider is e times less likely to be a formant. */
const BANDWIDTH_SCALE_HZ = 600;
/** Four formants lie below the first in a long vocal tract, and below the second in a short one. */
const LOW_CEILING_HZ = 3500;
const HIGH_CEILING_HZ = 3950;
/** A low voice is taken to have a short tract only where that fits clearly better. */
const UNEXPECTED_COST = 1;

const correlation = new Float64Array(ORDER + 1);
const filter = new Float64Array(ORDER + 1);

/**
 * F1 to F3 of one voiced power spectrum, or null where fewer than three resonances are found.
 * Selective linear prediction (Makhoul 1975) fits four formants to the band that holds four.
 */
export function findFormants(power: ArrayLike<number>, pitchHz: number): Resonance[] | null {
  // A higher voice tends to have a shorter vocal tract, and so wider-spaced formants.
  const ceilingHz = clamp(LOW_CEILING_HZ + 5.6 * (pitchHz - 140), LOW_CEILING_HZ, HIGH_CEILING_HZ);
  const expected = likeliestThree(resonancesBelow(power, ceilingHz));
  if (ceilingHz === HIGH_CEILING_HZ) return expected.formants;
  const wider = likeliestThree(resonancesBelow(power, HIGH_CEILING_HZ));
  return wider.cost + UNEXPECTED_COST < expected.cost ? wider.formants : expected.formants;
}

function resonancesBelow(power: ArrayLike<number>, ceilingHz: number): Resonance[] {
  correlateBand(power, ceilingHz / BIN_HZ);
  solvePrediction(correlation, filter);
  const scale = (2 * ceilingHz) / ANALYSIS_RATE_HZ;
  return findResonances(filter)
    .map(({ hz, bandwidthHz }) => ({ hz: hz * scale, bandwidthHz: bandwidthHz * scale }))
    .filter(({ bandwidthHz }) => bandwidthHz < ceilingHz);
}

/** A spare resonance is F4, or a broad one that fills a valley between two formants. */
function likeliestThree(resonances: Resonance[]): { formants: Resonance[] | null; cost: number } {
  let best: ReturnType<typeof likeliestThree> = { formants: null, cost: Number.POSITIVE_INFINITY };
  for (let spare = 0; spare < ORDER / 2; spare++) {
    const formants = resonances.filter((_, i) => i !== spare);
    if (formants.length !== 3) continue;
    let cost = 0;
    for (const [i, { hz, bandwidthHz }] of formants.entries()) {
      const distance = Math.log(hz / USUAL_HZ[i]) / USUAL_SPREAD[i];
      cost += distance ** 2 / 2 + bandwidthHz / BANDWIDTH_SCALE_HZ;
    }
    if (cost < best.cost) best = { formants, cost };
  }
  return best;
}

/** The autocorrelation of the emphasised spectrum, were it to end at `topBin`. */
function correlateBand(power: ArrayLike<number>, topBin: number): void {
  correlation.fill(0);
  // Both loops step through multiples of an angle by cos(x + a) = 2 cos(a) cos(x) - cos(x - a).
  const stepCosine = Math.cos(Math.PI / topBin);
  let cosine = stepCosine;
  let lastCosine = 1;
  for (let bin = 1; bin < topBin; bin++) {
    let term = power[bin] * EMPHASIS[bin];
    let lastTerm = term * cosine;
    for (let lag = 0; lag <= ORDER; lag++) {
      correlation[lag] += term;
      const next = 2 * cosine * term - lastTerm;
      lastTerm = term;
      term = next;
    }
    const next = 2 * stepCosine * cosine - lastCosine;
    lastCosine = cosine;
    cosine = next;
  }
}
