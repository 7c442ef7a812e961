import { BIN_HZ, SPECTRUM_BINS } from './grid.ts';
import { powerToDb } from './spectrum.ts';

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
const upperShare = new Float32Array(SPECTRUM_BINS).map(
  (_, bin) => ((toMel(bin * BIN_HZ) - toMel(LOWEST_HZ)) / MEL_STEP) % 1,
);
const cosines = new Float32Array(CEPSTRA * MEL_BANDS).map((_, i) => {
  const order = Math.floor(i / MEL_BANDS);
  const angle = (Math.PI * order * ((i % MEL_BANDS) + 0.5)) / MEL_BANDS;
  return Math.cos(angle) * Math.sqrt((order === 0 ? 1 : 2) / MEL_BANDS);
});

/** Each frame's level in triangular bands that are evenly spaced in mel. */
export function melLevels(power: Float32Array, count: number, floor: number): Float32Array {
  const melDb = new Float32Array(count * MEL_BANDS);
  for (let frame = 0; frame < count; frame++) {
    const at = frame * SPECTRUM_BINS;
    let rising = 0;
    for (let edge = 0; edge <= MEL_BANDS; edge++) {
      let total = 0;
      let upper = 0;
      for (let bin = edgeBins[edge]; bin < edgeBins[edge + 1]; bin++) {
        total += power[at + bin];
        upper += power[at + bin] * upperShare[bin];
      }
      if (edge > 0) melDb[frame * MEL_BANDS + edge - 1] = powerToDb(rising + total - upper + floor);
      rising = upper;
    }
  }
  return melDb;
}

/** The orthonormal cosine transform of each frame's band levels. */
export function melCepstra(melDb: Float32Array, count: number): Float32Array {
  const cepstra = new Float32Array(count * CEPSTRA);
  for (let frame = 0; frame < count; frame++) {
    for (let order = 0; order < CEPSTRA; order++) {
      let total = 0;
      for (let band = 0; band < MEL_BANDS; band++) {
        total += melDb[frame * MEL_BANDS + band] * cosines[order * MEL_BANDS + band];
      }
      cepstra[frame * CEPSTRA + order] = total;
    }
  }
  return cepstra;
}
