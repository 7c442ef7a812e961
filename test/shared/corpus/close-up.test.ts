import { expect, test } from 'vitest';
import { measureFrames } from '../../../shared/acoustics/frames.ts';
import { CLOSE_UPS, closeUp } from '../../../shared/corpus/close-up.ts';
import { seededRandom } from '../../../shared/random.ts';
import { median } from '../../../shared/statistics.ts';
import { joined, levelOf, noise, over, silence } from '../../support/sounds.ts';
import { synthesiseSpeech } from '../../support/speech.ts';

const speech = synthesiseSpeech({ seconds: 2, pitchHz: 150 });
const padded = joined(silence(1), speech, silence(1));
const pitchOf = (samples) => median(measureFrames(samples).pitchHz.filter((hz) => hz > 0));

test('a close-up keeps the voice and loses the noise of the room', () => {
  const noisy = over(padded, noise(4, seededRandom(1)), 20);
  const copy = closeUp(noisy, new Float32Array(128).fill(1));
  const rangeDb = (samples) =>
    levelOf(samples.subarray(8000, 24_000)) - levelOf(samples.subarray(0, 7000));
  expect(rangeDb(copy)).toBeGreaterThan(rangeDb(noisy) + 6);
  expect(pitchOf(copy) / pitchOf(speech)).toBeCloseTo(1, 1);
});

test("a steady voice in a silent room gets the microphone's response", () => {
  const [flat, halved] = [1, 0.5].map((gain) => closeUp(padded, new Float32Array(128).fill(gain)));
  expect(Math.abs(levelOf(flat) - levelOf(padded))).toBeLessThan(3);
  expect(levelOf(flat) - levelOf(halved)).toBeCloseTo(6.02, 1);
});

test.each(CLOSE_UPS)('silence stays silence', (copy) => {
  expect(new Set(copy(silence(1), seededRandom(1)).map(Math.abs))).toEqual(new Set([0]));
});
