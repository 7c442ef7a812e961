import { powersToDb, powerToDb } from '../acoustics/decibels.ts';
import { type Frames, sliceFrames } from '../acoustics/frames.ts';
import { MEL_BANDS } from '../acoustics/mel.ts';
import { semitones } from '../acoustics/pitch.ts';
import { findSyllables, type Syllable } from '../acoustics/syllables.ts';
import { mean, median, weightedMean } from '../statistics.ts';

/** The mel bands centred from 370 to 3500 Hz, which a telephone line passes. */
const FIRST_BAND = 4;
export const STYLE_BANDS = 19;
/** Those bands in four ranges, by where each begins. */
const RANGE_STARTS = [0, 4, 9, 14, STYLE_BANDS];
export const RANGE_EDGES_HZ = [330, 670, 1260, 2110, 3650];

/**
 * Floors, as shares of the speech's mean power, are added before every logarithm. They lie at about
 * the noise of a poor line, so that what such noise would hide is not heard in a clean copy either.
 */
const BAND_FLOOR = 0.002;
const RANGE_FLOOR = 0.007;
const LEVEL_FLOOR = 0.03;
/** A frame with this share of the mean power counts half as sound. */
const SOUND_POWER = 0.08;
/** Pitch further than this from the voice's median is taken for a tracking error. */
const PITCH_REACH_SEMITONES = 10;

/** Tracks that gain, noise and a telephone band hardly move. Levels are relative to the mean. */
export interface StyleBasis {
  /** From the first sound to the last. */
  frames: Frames;
  /** The mean power that levels are relative to, in dB of full scale. */
  referenceDb: number;
  count: number;
  levelDb: Float64Array;
  /** `STYLE_BANDS` per frame. */
  bandDb: Float32Array;
  /** One track for each of the four ranges. */
  rangeDb: Float64Array[];
  /** 0..1: how far each frame counts as sound. A hard threshold would make features jump. */
  sound: Float64Array;
  /** In semitones; NaN where unvoiced, faint or out of reach. */
  pitch: Float64Array;
  periodicity: Float32Array;
  syllables: Syllable[];
}

/** Measures from the first sound to the last, so that the margins round them hardly count. */
export function styleBasis(whole: Frames): StyleBasis {
  const { bandPower, power } = telephoneBands(whole);
  const roughMean = mean(power);
  const isSound = (value: number): boolean => value > SOUND_POWER * roughMean;
  const first = Math.max(0, power.findIndex(isSound));
  const frames = sliceFrames(whole, first, power.findLastIndex(isSound) + 1);
  const { count } = frames;
  const gain = 1 / mean(power.subarray(first, first + count));

  const bands = bandPower.subarray(first * STYLE_BANDS, (first + count) * STYLE_BANDS);
  const rangeDb = RANGE_STARTS.slice(1).map((end, range) =>
    rangeLevels(bands, gain, RANGE_STARTS[range], end),
  );
  for (let i = 0; i < bands.length; i++) bands[i] *= gain;
  const relative = power.subarray(first, first + count);
  for (let frame = 0; frame < count; frame++) relative[frame] *= gain;
  return {
    frames,
    referenceDb: -powerToDb(gain),
    count,
    levelDb: new Float64Array(powersToDb(new Float32Array(relative), LEVEL_FLOOR)),
    bandDb: powersToDb(bands, BAND_FLOOR),
    rangeDb,
    sound: soundWeights(relative),
    pitch: trustedPitch(frames, relative),
    periodicity: frames.periodicity,
    syllables: findSyllables(whole),
  };
}

function telephoneBands({ count, melDb }: Frames) {
  const bandPower = new Float32Array(count * STYLE_BANDS);
  const power = new Float64Array(count);
  for (let frame = 0; frame < count; frame++) {
    let total = 0;
    for (let band = 0; band < STYLE_BANDS; band++) {
      const value = Math.exp((Math.LN10 / 10) * melDb[frame * MEL_BANDS + FIRST_BAND + band]);
      bandPower[frame * STYLE_BANDS + band] = value;
      total += value;
    }
    power[frame] = total;
  }
  return { bandPower, power };
}

function rangeLevels(bands: Float32Array, gain: number, start: number, end: number): Float64Array {
  const powers = new Float32Array(bands.length / STYLE_BANDS);
  for (let frame = 0; frame < powers.length; frame++) {
    let total = 0;
    for (let band = start; band < end; band++) total += bands[frame * STYLE_BANDS + band];
    powers[frame] = gain * total;
  }
  return new Float64Array(powersToDb(powers, RANGE_FLOOR));
}

function soundWeights(relative: Float64Array): Float64Array {
  const sound = new Float64Array(relative.length);
  for (let frame = 0; frame < sound.length; frame++) {
    const faintness = SOUND_POWER / relative[frame];
    sound[frame] = 1 / (1 + faintness * faintness * faintness);
  }
  return sound;
}

function trustedPitch({ count, pitchHz }: Frames, relative: Float64Array): Float64Array {
  const pitch = new Float64Array(count);
  for (let frame = 0; frame < count; frame++) {
    const isVoiced = pitchHz[frame] > 0 && relative[frame] > SOUND_POWER;
    pitch[frame] = isVoiced ? semitones(pitchHz[frame]) : Number.NaN;
  }
  const usual = median(measured(pitch));
  for (let frame = 0; frame < count; frame++) {
    if (Math.abs(pitch[frame] - usual) > PITCH_REACH_SEMITONES) pitch[frame] = Number.NaN;
  }
  return pitch;
}

/** A track's values without the frames where it is NaN. */
export function measured(track: Float64Array): Float64Array {
  const values = new Float64Array(track.length);
  let count = 0;
  for (let i = 0; i < track.length; i++) if (!Number.isNaN(track[i])) values[count++] = track[i];
  return values.subarray(0, count);
}

/** How much a track changes over `lag` frames, from each frame on. */
export function changes(track: Float64Array, lag = 1): Float64Array {
  const steps = new Float64Array(Math.max(0, track.length - lag));
  for (let i = 0; i < steps.length; i++) steps[i] = track[i + lag] - track[i];
  return steps;
}

/** The mean of a function of each value. */
export function meanOf(values: Float64Array, of: (value: number) => number): number {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += of(values[i]);
  return total / values.length;
}

export function weightedCovariance(
  xs: Float64Array,
  ys: Float64Array,
  weights: Float64Array,
): number {
  let total = 0;
  let weight = 0;
  for (let i = 0; i < xs.length; i++) {
    total += weights[i] * xs[i] * ys[i];
    weight += weights[i];
  }
  return total / weight - weightedMean(xs, weights) * weightedMean(ys, weights);
}
