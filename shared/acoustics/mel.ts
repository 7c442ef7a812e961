import { BIN_HZ, SPECTRUM_BINS } from './grid.ts';

export const MEL_BANDS = 24;
export const CEPSTRA = 13;
const LOWEST_HZ = 50;
/** Resamplers and codecs disagree about what lies above. */
const HIGHEST_HZ = 3800;

const toMel = (hz: number): number => Math.log(1 + hz / 700);
const MEL_STEP = (toMel(HIGHEST_HZ) - toMel(LOWEST_HZ)) / (MEL_BANDS + 1);
const edgesHz = Array.from(
  { length: MEL_BANDS + 2 },
  (_, edge) => 700 * (Math.exp(toMel(LOWEST_HZ) + edge * MEL_STEP) - 1),
);
/** Each triangular band reaches from the centre below it to the centre above. */
export const MEL_CENTRES_HZ: readonly number[] = edgesHz.slice(1, -1);

const edgeBins = Int32Array.from(edgesHz, (hz) => Math.ceil(hz / BIN_HZ));
/** The share of each bin that goes to the band above it; the rest goes to the one below. */
const upperShare = new Float64Array(SPECTRUM_BINS).map(
  (_, bin) => ((toMel(bin * BIN_HZ) - toMel(LOWEST_HZ)) / MEL_STEP) % 1,
);
const HALF = MEL_BANDS / 2;
const cosines = new Float64Array(CEPSTRA * HALF).map((_, i) => {
  const order = Math.floor(i / HALF);
  const angle = (Math.PI * order * ((i % HALF) + 0.5)) / MEL_BANDS;
  return Math.cos(angle) * Math.sqrt((order === 0 ? 1 : 2) / MEL_BANDS);
});
const folded = new Float64Array(MEL_BANDS);

/** Each frame's power in triangular bands that are evenly spaced in mel, plus a floor. */
export function melPowers(power: Float32Array, count: number, floor: number): Float32Array {
  const bands = new Float32Array(count * MEL_BANDS);
  // Two frames at a time share the loop and its weights; an odd last one is worked out twice.
  for (let frame = 0; frame < count; frame += 2) {
    sumTriangles(power, frame, Math.min(frame + 1, count - 1), floor, bands);
  }
  return bands;
}

function sumTriangles(
  power: Float32Array,
  a: number,
  b: number,
  floor: number,
  bands: Float32Array,
): void {
  const atA = a * SPECTRUM_BINS;
  const atB = b * SPECTRUM_BINS;
  let risingA = 0;
  let risingB = 0;
  for (let edge = 0, bin = edgeBins[0]; edge <= MEL_BANDS; edge++) {
    let totalA = 0;
    let totalB = 0;
    let upperA = 0;
    let upperB = 0;
    for (const end = edgeBins[edge + 1]; bin < end; bin++) {
      const share = upperShare[bin];
      const powerA = power[atA + bin];
      const powerB = power[atB + bin];
      totalA += powerA;
      totalB += powerB;
      upperA += powerA * share;
      upperB += powerB * share;
    }
    if (edge > 0) {
      bands[a * MEL_BANDS + edge - 1] = floor + risingA + (totalA - upperA);
      bands[b * MEL_BANDS + edge - 1] = floor + risingB + (totalB - upperB);
    }
    risingA = upperA;
    risingB = upperB;
  }
}

/** The orthonormal cosine transform of each frame's band levels. */
export function melCepstra(melDb: Float32Array, count: number): Float32Array {
  const cepstra = new Float32Array(count * CEPSTRA);
  for (let frame = 0; frame < count; frame++) transformBands(melDb, frame, cepstra);
  return cepstra;
}

/** Even orders see only the sum of each band and its mirror image, and odd ones the difference. */
function transformBands(melDb: Float32Array, frame: number, cepstra: Float32Array): void {
  for (let band = 0; band < HALF; band++) {
    const low = melDb[frame * MEL_BANDS + band];
    const high = melDb[(frame + 1) * MEL_BANDS - 1 - band];
    folded[band] = low + high;
    folded[HALF + band] = low - high;
  }
  for (let order = 0; order < CEPSTRA; order++) {
    const from = (order & 1) * HALF;
    const row = order * HALF;
    let total = 0;
    for (let band = 0; band < HALF; band += 4) {
      const i = from + band;
      const j = row + band;
      const near = folded[i] * cosines[j] + folded[i + 1] * cosines[j + 1];
      total += near + (folded[i + 2] * cosines[j + 2] + folded[i + 3] * cosines[j + 3]);
    }
    cepstra[frame * CEPSTRA + order] = total;
  }
}
