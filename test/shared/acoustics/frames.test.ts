import fc from 'fast-check';
import { expect, test } from 'vitest';
import { powersToDb } from '../../../shared/acoustics/decibels.ts';
import {
  joinFrames,
  measureFrames,
  sliceFrames,
  spectrumAt,
} from '../../../shared/acoustics/frames.ts';
import { BIN_HZ } from '../../../shared/acoustics/grid.ts';
import { CEPSTRA, MEL_BANDS, MEL_CENTRES_HZ } from '../../../shared/acoustics/mel.ts';
import { sum } from '../../../shared/statistics.ts';
import { sound } from '../../support/sounds.ts';
import { synthesiseSpeech } from '../../support/speech.ts';
import { largestGap, remeasured } from './signals.ts';

const speech = synthesiseSpeech({ seconds: 2 });
const frames = measureFrames(speech);
const sine = (hz: number) => measureFrames(sound(0.2, (t) => Math.sin(2 * Math.PI * hz * t)));

test('a full-scale sine is at -3 dB, in its own bin and its own mel band', () => {
  const hz = MEL_CENTRES_HZ[12];
  const tone = sine(hz);
  const power = spectrumAt(tone, 10);
  const bandsDb = tone.melDb.subarray(10 * MEL_BANDS, 11 * MEL_BANDS);
  expect(tone.levelDb[10]).toBeCloseTo(-3.01, 2);
  expect(power.indexOf(Math.max(...power))).toBe(Math.round(hz / BIN_HZ));
  expect(bandsDb.indexOf(Math.max(...bandsDb))).toBe(12);
  expect(sum(bandsDb.map((db) => 10 ** (db / 10)))).toBeCloseTo(0.5, 3);
});

test('frame i is centred at (i + 0.5) * 10 ms', () => {
  const click = new Float32Array(1600).fill(1, 839, 841);
  const { levelDb } = measureFrames(click);
  expect(levelDb.indexOf(Math.max(...levelDb))).toBe(10);
  expect(levelDb[9]).toBeCloseTo(levelDb[11], 3);
});

test('cepstra are the cosine transform of the mel bands', () => {
  const bandsDb = [...frames.melDb.subarray(30 * MEL_BANDS, 31 * MEL_BANDS)];
  for (let order = 0; order < CEPSTRA; order++) {
    const terms = bandsDb.map((db, i) => db * Math.cos((Math.PI * order * (i + 0.5)) / MEL_BANDS));
    const expected = sum(terms) * Math.sqrt((order === 0 ? 1 : 2) / MEL_BANDS);
    expect(frames.cepstra[30 * CEPSTRA + order]).toBeCloseTo(expected, 3);
  }
});

test('gain, polarity and a constant offset move the levels and nothing else', () => {
  const other = remeasured(speech);
  const raised = (levels: Float32Array) => levels.map((db) => db + 20 * Math.log10(20));
  expect(largestGap(raised(other.levelDb), frames.levelDb)).toBeLessThan(0.01);
  expect(largestGap(raised(other.melDb), frames.melDb)).toBeLessThan(0.02);
  expect(largestGap(other.pitchHz, frames.pitchHz)).toBeLessThan(0.01);
  expect(largestGap(other.periodicity, frames.periodicity)).toBeLessThan(0.001);
});

test('slices join into the frames that they came from', () => {
  const slices = [sliceFrames(frames, -5, 70), sliceFrames(frames, 70, 70)];
  expect(joinFrames([...slices, sliceFrames(frames, 70, 999)])).toEqual(frames);
  expect(joinFrames([]).count).toBe(0);
});

test('looked-up levels are right to float precision', () => {
  fc.assert(
    fc.property(fc.double({ min: -300, max: 100, noNaN: true }), (db) => {
      const [found] = powersToDb(Float32Array.of(10 ** (db / 10)), 0);
      expect(Math.abs(found - db)).toBeLessThan(3e-5);
    }),
    { seed: 1 },
  );
});
