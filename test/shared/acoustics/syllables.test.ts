import { expect, test } from 'vitest';
import { measureFrames } from '../../../shared/acoustics/frames.ts';
import { findSyllables } from '../../../shared/acoustics/syllables.ts';
import { seededRandom } from '../../../shared/random.ts';
import { joined, noise, RATE_HZ, silence } from '../../support/sounds.ts';
import { synthesiseSpeech } from '../../support/speech.ts';
import { buzz, remeasured } from './signals.ts';

const syllablesOf = (samples: Float32Array) => findSyllables(measureFrames(samples));
const shaped = (gainAt: (time: number) => number) =>
  buzz(2, (t) => 200 * t).map((value, i) => value * gainAt(i / RATE_HZ));

test('each half-sine swell is a syllable, and its middle half the nucleus', () => {
  const syllables = syllablesOf(shaped((t) => Math.abs(Math.sin(4 * Math.PI * t))));
  expect(syllables).toHaveLength(8);
  for (const [i, { peak, nucleusSeconds, end }] of syllables.entries()) {
    expect(peak).toBe(25 * i + 12);
    expect(nucleusSeconds).toBeCloseTo(0.125, 2);
    expect(Math.abs(end - 25 * (i + 1))).toBeLessThanOrEqual(1);
  }
});

test('a ripple of 1 dB does not split a vowel, and one of 4 dB does', () => {
  const rippled = (db: number) => shaped((t) => 10 ** ((-db * Math.cos(8 * Math.PI * t)) / 40));
  expect(syllablesOf(rippled(1))).toHaveLength(1);
  expect(syllablesOf(rippled(4))).toHaveLength(8);
});

test('a pause belongs to no syllable, and a hiss is none', () => {
  const vowel = buzz(0.2, (t) => 200 * t);
  const hiss = noise(0.2, seededRandom(1));
  const [first, second, ...rest] = syllablesOf(
    joined(vowel, silence(0.5), hiss, silence(0.5), vowel),
  );
  expect(rest).toEqual([]);
  expect(first.end).toBeLessThan(23);
  expect(second.start).toBeGreaterThan(137);
});

test.each([3, 4.5, 6])('speech at %d syllables a second is counted within 15 percent', (rate) => {
  const count = syllablesOf(synthesiseSpeech({ seconds: 30, rate, pauseSeconds: 0 })).length;
  expect(Math.abs(count / (30 * rate) - 1)).toBeLessThan(0.15);
});

test('gain, polarity and a constant offset change no syllable', () => {
  const speech = synthesiseSpeech();
  const nuclei = findSyllables(remeasured(speech)).map(({ nucleus }) => nucleus);
  expect(nuclei).toEqual(syllablesOf(speech).map(({ nucleus }) => nucleus));
});
