import type { Piece } from '../../features/recording.ts';
import { type Scaling, standardise } from '../../learning/scaling.ts';
import { ascending, median, quantile } from '../../statistics.ts';
import { featuresOf } from './cues.ts';
import { leverageOf } from './inputs.ts';
import type { Familiar, TraitsPart } from './model.ts';

/**
 * A child, a whisper or a song can be ordinary in all but one respect, which a distance over all
 * features would drown. These features, of either recipe, are therefore also checked one by one.
 */
const TELLING_FEATURES = [
  ...['pitchP50', 'voicedShare', 'heldShare', 'vowelLength'],
  ...['pitchMean', 'harmonicityMean', 'nucleusLengthMean'],
];
const USUAL_SHARE = 0.99;
/** However few voices were trained on, this many standard deviations are not unusual. */
const USUAL_SCORE = 2.5;
/** A voice is unfamiliar this many standard deviations outside the usual range of a feature, */
const RANGE_MARGIN = 1;
/** or at this many times the usual leverage, */
const LEVERAGE_MARGIN = 2.5;
/** or when this share of its features cannot be measured. */
const UNMEASURED_SHARE = 0.15;
const SCORE_LIMIT = 10;

/** 0 among the training voices and 1 where a voice becomes unfamiliar. */
export interface Strangeness {
  degree: number;
  /** Plain words for what stands out, where one thing does. */
  cause?: string;
}

/** Standard scores with far more room than a prediction gives them. */
export function openScores(window: Piece, group: string, scaling: Scaling): Float64Array {
  return standardise(scaling, window.values[group], SCORE_LIMIT);
}

/** `leverages` are those of windows whose speakers were held out. */
export function fitFamiliar(
  windows: readonly Piece[],
  leverages: ArrayLike<number>,
  { group, scaling }: Pick<TraitsPart, 'group' | 'scaling'>,
): Familiar {
  const scores = windows.map((window) => openScores(window, group, scaling));
  const ranges = featuresOf(group).flatMap(({ name }, feature) => {
    if (!TELLING_FEATURES.includes(name)) return [];
    const sorted = ascending(scores.map((row) => row[feature] ?? 0));
    const lowest = Math.min(-USUAL_SCORE, quantile(sorted, 1 - USUAL_SHARE));
    return [{ feature, lowest, highest: Math.max(USUAL_SCORE, quantile(sorted, USUAL_SHARE)) }];
  });
  return {
    speechSeconds: median(windows.map(({ speechSeconds }) => speechSeconds)),
    leverage: Math.max(1e-3, quantile(ascending(leverages), USUAL_SHARE)),
    ranges,
  };
}

/** How far one window lies from the voices that a part was fitted on. */
export function strangenessOf(part: TraitsPart, window: Piece): Strangeness {
  const { group, scaling, precision, familiar } = part;
  const scores = openScores(window, group, scaling);
  // Features scatter more over less speech, which says nothing of the voice.
  const scatter = Math.max(1, familiar.speechSeconds / window.speechSeconds) ** 0.75;
  const leverage = leverageOf(precision, scores) / scatter / familiar.leverage;
  let worst: Strangeness = { degree: Math.max(0, (leverage - 1) / (LEVERAGE_MARGIN - 1)) };

  for (const { feature, lowest, highest } of familiar.ranges) {
    const outside = Math.max(scores[feature] - highest, lowest - scores[feature]);
    const degree = outside / RANGE_MARGIN / Math.sqrt(scatter);
    if (degree <= Math.min(1, worst.degree)) continue;
    const cause = featuresOf(group)[feature][scores[feature] > 0 ? 'high' : 'low'];
    if (!worst.cause || degree > worst.degree)
      worst = { degree: Math.max(degree, worst.degree), cause };
  }

  let unmeasured = 0;
  for (let i = 0; i < scores.length; i++) {
    if (Number.isNaN(window.values[group][i]) && scaling.scales[i] > 0) unmeasured++;
  }
  if (unmeasured < UNMEASURED_SHARE * scores.length) return worst;
  return { degree: Math.max(2, worst.degree), cause: 'hardly any voiced sound' };
}
