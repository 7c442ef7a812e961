import { expect, test } from 'vitest';
import { measureFrames } from '../../../shared/acoustics/frames.ts';
import { seededRandom } from '../../../shared/random.ts';
import { joined, noise, over, silence } from '../../support/sounds.ts';
import { synthesiseSpeech } from '../../support/speech.ts';
import { buzz, largestGap, telephoneBand } from './signals.ts';

const pitchOf = (samples: Float32Array) => measureFrames(samples).pitchHz;

/** The largest error away from the ends; an unvoiced frame's is infinite. */
function worstCents(samples: Float32Array, hzAt: (time: number) => number): number {
  const cents = pitchOf(samples).map((hz, i) => 1200 * Math.log2(hz / hzAt((i + 0.5) / 100)));
  return Math.max(...cents.slice(3, -3).map(Math.abs));
}

test.each([80, 120, 220, 400, 553, 640])('a steady %i Hz is found to 10 cents', (hz) => {
  expect(
    worstCents(
      buzz(0.5, (t) => hz * t),
      () => hz,
    ),
  ).toBeLessThan(10);
});

test('65 Hz, with under three periods to a window, is found to a quarter of a semitone', () => {
  expect(
    worstCents(
      buzz(0.5, (t) => 65 * t),
      () => 65,
    ),
  ).toBeLessThan(25);
});

test.each([85, 130, 240])('%i Hz is found without its first two harmonics', (hz) => {
  expect(
    worstCents(
      buzz(0.5, (t) => hz * t, 3, 12),
      () => hz,
    ),
  ).toBeLessThan(10);
});

test('a chirp over three octaves is followed to 15 cents', () => {
  const chirp = buzz(3, (t) => (75 * 2 ** t) / Math.LN2);
  expect(worstCents(chirp, (t) => 75 * 2 ** t)).toBeLessThan(15);
});

test('a short leap of an octave is not smoothed away', () => {
  const low = buzz(1, (t) => 150 * t);
  const pitchHz = pitchOf(
    joined(
      low,
      silence(0.05),
      buzz(0.2, (t) => 300 * t),
      silence(0.05),
      low,
    ),
  );
  expect(pitchHz[115]).toBeCloseTo(300, -1);
});

test('silence has no pitch, and white noise next to none', () => {
  expect(Math.max(...pitchOf(silence(1)))).toBe(0);
  expect(pitchOf(noise(5, seededRandom(1))).filter((hz) => hz > 0).length).toBeLessThan(5);
});

const harms = {
  'a telephone band': telephoneBand,
  'noise 10 dB down': (samples: Float32Array) => over(samples, noise(4, seededRandom(2)), 10),
};

test.each(Object.keys(harms).flatMap((harm) => [90, 210, 420].map((hz) => [harm, hz])))(
  'through %s, speech at %i Hz keeps its pitch',
  (harm, pitchHz) => {
    const speech = synthesiseSpeech({ pitchHz, effort: 0.8 });
    const harmed = pitchOf(harms[harm](speech));
    const ratios = [...pitchOf(speech)].flatMap((hz, i) => (hz > 0 ? [harmed[i] / hz] : []));
    expect(ratios.length).toBeGreaterThan(200);
    expect(ratios.filter((ratio) => ratio > 0).length / ratios.length).toBeGreaterThan(0.8);
    const gross = ratios.filter((ratio) => ratio > 0 && Math.abs(ratio - 1) > 0.2);
    expect(gross.length / ratios.length).toBeLessThan(0.02);
  },
);

test('added silence only shifts the track', () => {
  const speech = synthesiseSpeech({ seconds: 2 });
  const padded = pitchOf(joined(silence(5), speech, silence(5)));
  expect(largestGap(padded.subarray(500, 697), pitchOf(speech))).toBeLessThan(0.01);
});

test('a bang 30 dB over the speech does not silence it', () => {
  const speech = synthesiseSpeech({ seconds: 2, peak: 0.03 });
  const bang = noise(0.1, seededRandom(3)).map(Math.sign);
  const after = pitchOf(joined(bang, silence(0.1), speech));
  expect(largestGap(after.subarray(20), pitchOf(speech))).toBeLessThan(0.01);
});
