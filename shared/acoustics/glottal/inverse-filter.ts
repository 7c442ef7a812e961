/** Two zeros for each of four formants. A spare one could cancel the source's return phase. */
const ORDER = 8;
const TAPS = ORDER + 1;

/** How well some inverse filter turns a cycle of speech into a proposed source. */
export interface SourceMatch {
  /** The share of the source's energy that the best filter cannot produce, 0..1. */
  error: number;
  /** What the source is multiplied by, if the vocal tract has unit gain at 0 Hz. */
  gain: number;
}

/**
 * Prepares to inverse-filter one cycle, given its harmonics. Every filter's output is a sum of the
 * cycle's delayed copies, so the output nearest a source is the source's projection on to them.
 * The filter is thus fitted afresh for each source, and never absorbs the source's own shape as
 * plain linear prediction does. Harmonic k is weighted by k, against the source's fall.
 */
export function sourceMatcher(
  speech: Float64Array,
  period: number,
): (source: Float64Array, delay: number) => SourceMatch {
  const size = speech.length;
  const basis = new Float64Array(TAPS * size);
  /** The gain at 0 Hz of the filter that gives each vector of the basis. */
  const gains = new Float64Array(TAPS).fill(1);
  const vector = new Float64Array(size);
  const shares = new Float64Array(TAPS);
  // Gram-Schmidt.
  for (let tap = 0; tap < TAPS; tap++) {
    weighAndDelay(speech, tap / period, vector);
    project(vector, basis, shares);
    for (let row = 0; row < tap; row++) {
      for (let i = 0; i < size; i++) vector[i] -= shares[row] * basis[row * size + i];
      gains[tap] -= shares[row] * gains[row];
    }
    let energy = 0;
    for (let i = 0; i < size; i++) energy += vector[i] * vector[i];
    const scale = 1 / Math.sqrt(energy);
    for (let i = 0; i < size; i++) basis[tap * size + i] = scale * vector[i];
    gains[tap] *= scale;
  }
  return (source, delay) => {
    const energy = weighAndDelay(source, delay / period, vector);
    project(vector, basis, shares);
    let explained = 0;
    let filterGain = 0;
    for (let row = 0; row < TAPS; row++) {
      explained += shares[row] * shares[row];
      filterGain += shares[row] * gains[row];
    }
    return { error: Math.max(0, 1 - explained / energy), gain: 1 / filterGain };
  };
}

/** The vector's product with each row of the basis, three rows at a time. */
function project(vector: Float64Array, basis: Float64Array, shares: Float64Array): void {
  const size = vector.length;
  for (let row = 0; row < TAPS; row += 3) {
    let first = 0;
    let second = 0;
    let third = 0;
    for (let i = 0, at = row * size; i < size; i++, at++) {
      const value = vector[i];
      first += value * basis[at];
      second += value * basis[at + size];
      third += value * basis[at + size + size];
    }
    shares[row] = first;
    shares[row + 1] = second;
    shares[row + 2] = third;
  }
}

/** Gives the energy of the result. */
function weighAndDelay(harmonics: Float64Array, periods: number, result: Float64Array): number {
  const stepRe = Math.cos(2 * Math.PI * periods);
  const stepIm = -Math.sin(2 * Math.PI * periods);
  let turnRe = stepRe;
  let turnIm = stepIm;
  let energy = 0;
  for (let i = 0, k = 1; i < result.length; i += 2, k++) {
    const re = k * (harmonics[i] * turnRe - harmonics[i + 1] * turnIm);
    const im = k * (harmonics[i] * turnIm + harmonics[i + 1] * turnRe);
    result[i] = re;
    result[i + 1] = im;
    energy += re * re + im * im;
    const nextRe = turnRe * stepRe - turnIm * stepIm;
    turnIm = turnRe * stepIm + turnIm * stepRe;
    turnRe = nextRe;
  }
  return energy;
}
