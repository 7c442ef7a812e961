import { STEP_SECONDS } from '../acoustics/grid.ts';
import { mean, standardDeviation } from '../statistics.ts';
import { type AffectBasis, shapeWords } from './affect-basis.ts';
import { linkOf, movesOf, percentilesOf, riseAndFall, shapeOf, speedOf } from './affect-contour.ts';
import type { FeatureDeclaration } from './group.ts';
import { measured } from './style-basis.ts';

const PERCENTS = [5, 25, 50, 75, 95];
const LAGS = [2, 5, 10, 20];
const EDGE_FRAMES = 15;
/** Keeps the logarithm of a monotone finite, and a tracker's fine noise from counting. */
const FINEST_SEMITONES = 0.1;

/** A voice cannot move faster; a larger step is the tracker changing octave. */
const reachSemitones = (lag: number): number => 2 + 0.6 * lag;
const milliseconds = (lag: number): number => Math.round(1000 * lag * STEP_SECONDS);
const logSemitones = (semitones: number): number => Math.log(semitones + FINEST_SEMITONES);

export function tuneOf({ melody, pitch, levelDb }: AffectBasis) {
  const moves = LAGS.map((lag) => movesOf(melody, lag, reachSemitones(lag)));
  const shares = PERCENTS.map((percent) => percent / 100);
  return {
    heights: percentilesOf(melody, shares),
    shape: shapeOf(melody),
    glides: moves.map(riseAndFall),
    bends: [0, 1].map((i) => speedOf(movesOf(moves[i], LAGS[i]))),
    voiced: measured(pitch),
    stressLink: linkOf(melody, levelDb),
    sway: standardDeviation(measured(pitch)),
  };
}

export const TUNE_FEATURES: FeatureDeclaration<ReturnType<typeof tuneOf>>[] = [
  ...PERCENTS.map((percent, i): (typeof TUNE_FEATURES)[number] => ({
    name: `tuneP${percent}`,
    unit: 'semitones',
    description: `Percentile ${percent} of the utterance's pitch, above 100 Hz.`,
    high: 'high pitch',
    low: 'low pitch',
    compute: ({ heights }) => heights[i],
  })),
  {
    name: 'tuneSway',
    unit: 'ln semitones',
    description: "Standard deviation of the utterance's pitch.",
    high: 'wide pitch movement',
    low: 'flat pitch',
    compute: ({ sway }) => logSemitones(sway),
  },
  {
    name: 'tuneReachUp',
    unit: 'ln semitones',
    description: 'From the median pitch up to percentile 95.',
    high: 'high pitch peaks',
    low: 'low pitch peaks',
    compute: ({ heights }) => logSemitones(heights[4] - heights[2]),
  },
  {
    name: 'tuneReachDown',
    unit: 'ln semitones',
    description: 'From the median pitch down to percentile 5.',
    high: 'pitch that drops low',
    low: 'pitch that never drops low',
    compute: ({ heights }) => logSemitones(heights[2] - heights[0]),
  },
  ...shapeWords('pitch').map(({ name, ...words }, i): (typeof TUNE_FEATURES)[number] => ({
    name: `tune${name}`,
    unit: 'semitones',
    description: `Cosine component ${i + 1} of pitch over the utterance.`,
    ...words,
    compute: ({ shape }) => shape[i],
  })),
  {
    name: 'tuneOpening',
    unit: 'semitones',
    description: 'Pitch of the first 150 ms of voice, above the median.',
    high: 'a high start',
    low: 'a low start',
    compute: ({ voiced, heights }) => mean(voiced.subarray(0, EDGE_FRAMES)) - heights[2],
  },
  {
    name: 'tuneEnding',
    unit: 'semitones',
    description: 'Pitch of the last 150 ms of voice, above the median.',
    high: 'a high ending',
    low: 'a low ending',
    compute: ({ voiced, heights }) => mean(voiced.subarray(-EDGE_FRAMES)) - heights[2],
  },
  {
    name: 'tuneStress',
    unit: '',
    description: 'Correlation of pitch with level.',
    high: 'pitch that rises with loudness',
    low: 'pitch that moves apart from loudness',
    compute: ({ stressLink }) => stressLink,
  },
  ...LAGS.flatMap((lag, i): typeof TUNE_FEATURES => [
    {
      name: `tuneUp${milliseconds(lag)}`,
      unit: 'ln semitones',
      description: `Mean rise of pitch over ${milliseconds(lag)} ms, a fall counting as none.`,
      high: 'lively upward glides',
      low: 'few upward glides',
      compute: ({ glides }) => logSemitones(glides[i].rise),
    },
    {
      name: `tuneDown${milliseconds(lag)}`,
      unit: 'ln semitones',
      description: `Mean fall of pitch over ${milliseconds(lag)} ms, a rise counting as none.`,
      high: 'steep downward glides',
      low: 'few downward glides',
      compute: ({ glides }) => logSemitones(glides[i].fall),
    },
  ]),
  {
    name: 'tuneRisingShare',
    unit: '',
    description: 'Share of the changes of pitch over 50 ms that go up.',
    high: 'mostly rising pitch',
    low: 'mostly falling pitch',
    compute: ({ glides }) => glides[1].risingShare,
  },
  ...LAGS.slice(0, 2).map((lag, i): (typeof TUNE_FEATURES)[number] => ({
    name: `tuneBend${milliseconds(lag)}`,
    unit: 'ln semitones',
    description: `Mean size of the second difference of pitch, in steps of ${milliseconds(lag)} ms.`,
    high: 'wavering pitch',
    low: 'smooth pitch',
    compute: ({ bends }) => logSemitones(bends[i]),
  })),
];
