import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findFormants } from '../../../shared/acoustics/formants.ts';
import { measureFrames, spectrumAt } from '../../../shared/acoustics/frames.ts';
import { shapeOfRd } from '../../../shared/acoustics/glottal/lf-model.ts';
import { solvePrediction } from '../../../shared/acoustics/lpc.ts';
import { findResonances } from '../../../shared/acoustics/poles.ts';
import { synthesiseVowel, VOWEL_FORMANTS } from '../../support/lf-vowel.ts';
import { RATE_HZ } from '../../support/sounds.ts';
import { largestGap } from './signals.ts';

test('prediction recovers a first-order process from its autocorrelation', () => {
  const filter = new Float64Array(4);
  solvePrediction(Float64Array.of(1, 0.6, 0.36, 0.216), filter);
  expect(largestGap(filter, [1, -0.6, 0, 0])).toBeLessThan(0.001);
});

test('any four resonances are found again in their product', () => {
  const resonance = fc.record({
    hz: fc.integer({ min: 2, max: 38 }).map((n) => 100 * n),
    bandwidthHz: fc.integer({ min: 20, max: 1500 }),
  });
  const four = fc.uniqueArray(resonance, { minLength: 4, maxLength: 4, selector: ({ hz }) => hz });
  fc.assert(
    fc.property(four, (resonances) => {
      let filter = [1];
      for (const { hz, bandwidthHz } of resonances) {
        const radius = Math.exp((-Math.PI * bandwidthHz) / RATE_HZ);
        const pull = 2 * radius * Math.cos((2 * Math.PI * hz) / RATE_HZ);
        filter = [...filter, 0, 0].map(
          (a, i, all) => a - pull * (all[i - 1] ?? 0) + radius ** 2 * (all[i - 2] ?? 0),
        );
      }
      const found = findResonances(Float64Array.from(filter)).flatMap(Object.values);
      const expected = resonances.toSorted((a, b) => a.hz - b.hz).flatMap(Object.values);
      expect(largestGap(expected, found)).toBeLessThan(0.1);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

const voices = [
  [110, 1],
  [200, 1.15],
];

test.each(Object.keys(VOWEL_FORMANTS).flatMap((vowel) => voices.map((voice) => [vowel, ...voice])))(
  'the formants of /%s/ at %i Hz and scale %d are found within a tenth, or a third of the pitch',
  (vowel, pitchHz, scale) => {
    const formantsHz = VOWEL_FORMANTS[vowel].map((hz) => hz * scale);
    const samples = synthesiseVowel({ shape: shapeOfRd(0.7), pitchHz, formantsHz, seconds: 0.1 });
    const formants = findFormants(spectrumAt(measureFrames(samples), 5), pitchHz);
    for (const [i, { hz }] of formants.entries()) {
      expect(Math.abs(hz - formantsHz[i])).toBeLessThan(Math.max(formantsHz[i] / 10, pitchHz / 3));
    }
  },
);

test('an empty spectrum has no formants', () => {
  expect(findFormants(new Float32Array(256), 120)).toBeNull();
});
