import { powerToDb } from './decibels.ts';
import { BIN_HZ, SPECTRUM_BINS } from './grid.ts';

const BANDS = 4;
const BAND_BINS = SPECTRUM_BINS / BANDS;
/** An empty band counts as 100 dB under the whole. */
const FLOOR_RATIO = 1e-10;

export interface SpectralShape {
  centroidHz: number;
  skewness: number;
  /** 0 for a Gaussian. */
  kurtosis: number;
  slopeDbPerKhz: number;
}

const magnitudes = new Float64Array(SPECTRUM_BINS);

/**
 * The moments of frequency weighted by magnitude, and the least-squares line through the levels of
 * the four 1 kHz bands.
 */
export function spectralShape(power: Float32Array): SpectralShape {
  const bands = [0, 0, 0, 0];
  let weight = 0;
  let centre = 0;
  for (let band = 0; band < BANDS; band++) {
    let total = 0;
    for (let bin = band * BAND_BINS; bin < (band + 1) * BAND_BINS; bin++) {
      total += power[bin];
      magnitudes[bin] = Math.sqrt(power[bin]);
      weight += magnitudes[bin];
      centre += magnitudes[bin] * bin;
    }
    bands[band] = total;
  }
  centre /= weight;
  let second = 0;
  let third = 0;
  let fourth = 0;
  for (let bin = 0; bin < SPECTRUM_BINS; bin++) {
    const distance = bin - centre;
    const square = magnitudes[bin] * distance * distance;
    second += square;
    third += square * distance;
    fourth += square * distance * distance;
  }
  const variance = second / weight;
  const floor = Math.max(...bands) * FLOOR_RATIO;
  const [a, b, c, d] = bands.map((total) => powerToDb(total + floor));
  return {
    centroidHz: centre * BIN_HZ,
    skewness: third / weight / variance ** 1.5,
    kurtosis: fourth / weight / variance ** 2 - 3,
    slopeDbPerKhz: (3 * (d - a) + (c - b)) / 10,
  };
}
