import { expect, test } from 'vitest';
import { measureFrames } from '../../../../shared/acoustics/frames.ts';
import { findClosures } from '../../../../shared/acoustics/glottal/closures.ts';
import {
  glottalFrequency,
  lfHarmonics,
  rdOfShape,
  shapeOfRd,
} from '../../../../shared/acoustics/glottal/lf-model.ts';
import { glottalGroup } from '../../../../shared/features/glottal.ts';
import { mean } from '../../../../shared/statistics.ts';
import { lfPulse, synthesiseVowel, VOWEL_FORMANTS } from '../../../support/lf-vowel.ts';
import { RATE_HZ } from '../../../support/sounds.ts';
import { largestGap } from '../signals.ts';

/** Pressed, modal and breathy. None lies on the curve of Rd, from which the fit starts. */
const SHAPES = [
  { ra: 0.01, rk: 0.32, oq: 0.42 },
  { ra: 0.03, rk: 0.4, oq: 0.6 },
  { ra: 0.08, rk: 0.42, oq: 0.8 },
];

function fitted(samples: Float32Array) {
  const [eeDb, ra, rk, , oq] = glottalGroup.measure(measureFrames(samples));
  return { eeDb, ra, rk, oq };
}

test("Rd = 1 gives Fant's modal pulse, and back", () => {
  const shape = shapeOfRd(1);
  const found = [shape.ra, shape.rk, glottalFrequency(shape), shape.oq, rdOfShape(shape)];
  expect(largestGap(found, [0.038, 0.342, 1.032, 0.65, 1])).toBeLessThan(0.001);
});

test.each(SHAPES)('the closed-form harmonics of %o equal those summed from the pulse', (shape) => {
  const times = Array.from({ length: 4000 }, (_, i) => (i + 0.5) / 4000);
  const pulse = lfPulse(shape);
  const summed = [1, 2, 3, 4, 5, 6].flatMap((k) =>
    [Math.cos, Math.sin].map((wave) =>
      mean(times.map((t) => pulse(t) * wave(2 * Math.PI * k * (shape.oq - t)))),
    ),
  );
  const harmonics = new Float64Array(12);
  lfHarmonics(shape, 6, harmonics);
  expect(largestGap(harmonics, summed)).toBeLessThan(1e-4);
});

test.each([1, -1])('each cycle of polarity %i gets one closure, within 0.4 ms', (sign) => {
  const shape = SHAPES[1];
  const vowel = synthesiseVowel({ shape, pitchHz: 115, formantsHz: VOWEL_FORMANTS.a });
  const { instants, polarity } = findClosures(measureFrames(vowel.map((value) => sign * value)));
  const expected = Array.from({ length: 46 }, (_, i) => ((i + shape.oq) * RATE_HZ) / 115);
  expect(polarity).toBe(sign);
  expect(instants).toHaveLength(46);
  expect(largestGap(instants, expected)).toBeLessThan(3.2);
});

test.each([
  ['male', 1, 112, 1],
  ['male', -1, 131, 1],
  ['female', 1, 198, 1.15],
  ['female', -1, 226, 1.15],
])('at %s pitch and polarity %i, five vowels give back their pulses', (_, sign, pitchHz, scale) => {
  const errors = Object.values(VOWEL_FORMANTS).flatMap((formants) => {
    const formantsHz = formants.map((hz) => hz * scale);
    const fits = SHAPES.map((shape) =>
      fitted(synthesiseVowel({ shape, pitchHz, formantsHz, ee: sign * 0.1 })),
    );
    expect(fits[0].ra).toBeLessThan(fits[1].ra);
    expect(fits[1].ra).toBeLessThan(fits[2].ra);
    return fits.map(({ eeDb, rk, oq }, i) => [oq - SHAPES[i].oq, rk - SHAPES[i].rk, eeDb + 20]);
  });
  const [oq, rk, eeDb] = [0, 1, 2].map((i) => mean(errors.map((error) => Math.abs(error[i]))));
  console.log(
    `${pitchHz} Hz: Oq off by ${oq.toFixed(3)}, Rk by ${rk.toFixed(3)}, Ee by ${eeDb.toFixed(1)} dB`,
  );
  expect(oq).toBeLessThan(0.03);
  expect(rk).toBeLessThan(0.04);
  expect(eeDb).toBeLessThan(1);
});

test('Rk is fitted apart from Ra and Oq, not tied to Rd', () => {
  const [skewed, even] = [0.22, 0.48].map((rk) => {
    const shape = { ra: 0.03, rk, oq: 0.6 };
    return fitted(synthesiseVowel({ shape, pitchHz: 120, formantsHz: VOWEL_FORMANTS.a }));
  });
  expect(even.rk - skewed.rk).toBeGreaterThan(0.18);
  expect(Math.abs(even.oq - skewed.oq)).toBeLessThan(0.05);
});
