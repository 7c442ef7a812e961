import { expect, test } from 'vitest';
import { calibrationOf } from '../../../../shared/models/friendliness/calibration.ts';
import { fitUncertainty } from '../../../../shared/models/friendliness/uncertainty.ts';
import { randomNormal, seededRandom } from '../../../../shared/random.ts';

/** Listeners hear the degree plus an error of the speaker's and one of the clip's. */
function simulated(count: number, speakerSd: number, clipSd: number) {
  const random = seededRandom(1);
  const offsets = Array.from({ length: count / 4 }, () => speakerSd * randomNormal(random));
  return Array.from({ length: count }, (_, i) => {
    const degree = 5 + 1.5 * randomNormal(random);
    const listeners = degree + offsets[i >> 2] + clipSd * randomNormal(random);
    return { speaker: `s${i >> 2}`, seconds: 3, degree, listeners };
  });
}

test('the variance and the share that lasts are those that were simulated', () => {
  const { variance, lastingShare } = fitUncertainty(simulated(4000, 1, 1), 1);
  expect(Math.abs(variance / 2 - 1)).toBeLessThan(0.15);
  expect(lastingShare).toBeCloseTo(0.5, 1);
});

test('fewer voices in perfect order earn less certainty', () => {
  const [few, many] = [12, 400].map((count) => fitUncertainty(simulated(count, 0, 0), 1).variance);
  expect(few).toBeGreaterThan(5 * many);
});

test('comparisons on simulated voices are right as often as they say', () => {
  const voices = simulated(2000, 0.5, 1);
  const rows = calibrationOf([voices.slice(0, 1000), voices.slice(1000)], 1);
  expect(rows.map(({ from }) => from)).toEqual([0.5, 0.6, 0.7, 0.8, 0.9]);
  for (const { said, right } of rows) expect(Math.abs(said - right)).toBeLessThan(0.04);
});
