import { correlation, weightedMean } from '../statistics.ts';
import type { FeatureDeclaration } from './group.ts';
import {
  changes,
  RANGE_EDGES_HZ,
  STYLE_BANDS,
  type StyleBasis,
  weightedCovariance,
} from './style-basis.ts';

const ORDERS = 13;
const CHANGE_FRAMES = 2;
const MIDDLE = (STYLE_BANDS - 1) / 2;
const HALF = MIDDLE + 1;
/** Each cosine is even or odd about the middle band, so only the bands up to it are needed. */
const cosines = new Float64Array(ORDERS * HALF).map((_, i) => {
  const [order, band] = [Math.floor(i / HALF), i % HALF];
  return Math.cos((Math.PI * order * (band + 0.5)) / STYLE_BANDS) / (band === MIDDLE ? 2 : 1);
});

/** Per cepstral order of the floored bands, its mean absolute change over 20 ms of sound. */
function cepstralSpeeds({ count, bandDb, sound }: StyleBasis): Float64Array {
  const speeds = new Float64Array(ORDERS);
  const folded = new Float64Array(2 * HALF);
  let weight = 0;
  for (let frame = 0; frame + CHANGE_FRAMES < count; frame++) {
    const before = frame * STYLE_BANDS;
    const after = (frame + CHANGE_FRAMES) * STYLE_BANDS;
    for (let band = 0, mirror = STYLE_BANDS - 1; band <= MIDDLE; band++, mirror--) {
      const lower = bandDb[after + band] - bandDb[before + band];
      const upper = bandDb[after + mirror] - bandDb[before + mirror];
      folded[band] = lower + upper;
      folded[HALF + band] = lower - upper;
    }
    for (let order = 0; order < ORDERS; order++) {
      const row = order * HALF;
      const from = (order & 1) * HALF;
      let change = 0;
      for (let band = 0; band < HALF; band += 2) {
        change +=
          cosines[row + band] * folded[from + band] +
          cosines[row + band + 1] * folded[from + band + 1];
      }
      speeds[order] += sound[frame + 1] * Math.abs(change);
    }
    weight += sound[frame + 1];
  }
  return speeds.map((total) => total / weight / STYLE_BANDS);
}

export function articulationOf(basis: StyleBasis) {
  const { rangeDb, sound } = basis;
  return {
    cepstralSpeeds: cepstralSpeeds(basis),
    rangeStepsDb: rangeDb.map((track) => changes(track)),
    rangeSpreadsDb: rangeDb.map((track) => Math.sqrt(weightedCovariance(track, track, sound))),
  };
}

type Articulation = StyleBasis & ReturnType<typeof articulationOf>;

const rangeName = (range: number): string =>
  `${RANGE_EDGES_HZ[range]}-${RANGE_EDGES_HZ[range + 1]} Hz`;

/** The pairs of ranges, with what it sounds like when the two rise and fall together. */
const FULL = { high: 'a uniform vowel colour', low: 'sharply contrasting speech sounds' };
const RINGING = { high: 'ringing vowels', low: 'brightness that comes and goes' };
const PAIRS = [
  { lower: 0, upper: 1, ...FULL },
  { lower: 0, upper: 2, ...FULL },
  { lower: 0, upper: 3, ...FULL },
  { lower: 1, upper: 2, ...RINGING },
  { lower: 1, upper: 3, ...RINGING },
  { lower: 2, upper: 3, ...RINGING },
];

export const ARTICULATION_FEATURES: FeatureDeclaration<Articulation>[] = [
  ...Array.from({ length: ORDERS }, (_, order) => ({
    name: `articulation${order}`,
    unit: 'ln dB',
    description: `Mean absolute change over 20 ms of cepstral order ${order} of the telephone band.`,
    high: 'brisk, distinct articulation',
    low: 'relaxed, blurred articulation',
    compute: ({ cepstralSpeeds }: Articulation) => Math.log(cepstralSpeeds[order]),
  })),
  ...PAIRS.flatMap(({ lower, upper, ...phrases }) => [
    {
      name: `bandLink${lower + 1}${upper + 1}`,
      unit: '',
      description: `Correlation of the levels at ${rangeName(lower)} and ${rangeName(upper)}.`,
      ...phrases,
      compute: ({ rangeDb, rangeSpreadsDb, sound }: Articulation) =>
        weightedCovariance(rangeDb[lower], rangeDb[upper], sound) /
        (rangeSpreadsDb[lower] * rangeSpreadsDb[upper]),
    },
    {
      name: `bandStepLink${lower + 1}${upper + 1}`,
      unit: '',
      description: `Correlation of the changes of level at ${rangeName(lower)} and ${rangeName(upper)}.`,
      ...phrases,
      compute: ({ rangeStepsDb }: Articulation) =>
        correlation(rangeStepsDb[lower], rangeStepsDb[upper]),
    },
  ]),
  {
    name: 'brightness',
    unit: 'dB',
    description: `Mean level of sound at ${rangeName(3)}, less that at ${rangeName(0)}.`,
    high: 'a bright, sharp tone',
    low: 'a dark, soft tone',
    compute: ({ rangeDb, sound }) =>
      weightedMean(rangeDb[3], sound) - weightedMean(rangeDb[0], sound),
  },
];
