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

const correlation = new Float64Array(ORDER + 1);
const filter = new Float64Array(ORDER + 1);

/**
 * F1 to F3 of one voiced power spectrum, or null where fewer than three resonances are found.
 * Selective linear prediction (Makhoul 1975) fits four formants to the band that holds four.
 */
export function findFormants(power: ArrayLike<number>, pitchHz: number): Resonance[] | null {
  const ceilingHz = formantCeilingHz(pitchHz);
  correlateBand(power, ceilingHz / BIN_HZ);
  solvePrediction(correlation, filter);
  const scale = (2 * ceilingHz) / ANALYSIS_RATE_HZ;
  const resonances = findResonances(filter);
  for (const resonance of resonances) {
    resonance.hz *= scale;
    resonance.bandwidthHz *= scale;
  }
  return resonances.length < 3 ? null : likeliestThree(resonances);
}

/** The spare resonance is F4, or a broad one that fills a valley between two formants. */
function likeliestThree(resonances: Resonance[]): Resonance[] {
  if (resonances.length === 3) return resonances;
  const costs = resonances.map((_, spare) => {
    let cost = 0;
    for (let formant = 0; formant < 3; formant++) {
      const { hz, bandwidthHz } = resonances[formant < spare ? formant : formant + 1];
      const distance = Math.log(hz / USUAL_HZ[formant]) / USUAL_SPREAD[formant];
      cost += distance ** 2 / 2 + bandwidthHz / BANDWIDTH_SCALE_HZ;
    }
    return cost;
  });
  return resonances.toSpliced(costs.indexOf(Math.min(...costs)), 1);
}

/** A higher voice tends to have a shorter vocal tract, and so wider-spaced formants. */
function formantCeilingHz(pitchHz: number): number {
  return clamp(3500 + 5.6 * (pitchHz - 140), 3500, 3950);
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
