import { expect, it } from 'vitest';
import { pooledValues, summarise } from '../../../shared/features/summary.ts';
import { randomNormal, seededRandom } from '../../../shared/random.ts';
import { standardDeviation, sum } from '../../../shared/statistics.ts';

/** The features are: normal, skewed and positive, rising over the call, and mostly missing. */
function voiceOf(windows, utterances) {
  const random = seededRandom(1);
  const piecesOf = (count) =>
    Array.from({ length: count }, (_, i) => ({
      start: 10 * i,
      end: 10 * i + 9,
      speechSeconds: 1 + 8 * random(),
      values: {
        group: Float32Array.of(
          randomNormal(random),
          Math.exp(randomNormal(random)),
          i / count,
          random() < 0.7 ? Number.NaN : random(),
        ),
      },
    }));
  return {
    speechSeconds: 1,
    versions: { group: 1 },
    windows: piecesOf(windows),
    utterances: piecesOf(utterances),
  };
}

it('keeps few pieces as they are', () => {
  const voice = voiceOf(24, 64);
  expect(summarise(voice)).toEqual(voice);
});

it.each([
  [25, 65],
  [1080, 3000],
])(
  'stands for %d windows and %d utterances with the same weight, means and spread',
  (...counts) => {
    const voice = voiceOf(...counts);
    const summary = summarise(voice);
    expect(voice).toEqual(voiceOf(...counts));
    expect([summary.windows.length, summary.utterances.length]).toEqual([24, 64]);
    for (const scope of ['windows', 'utterances']) {
      const [all, kept] = [voice[scope], summary[scope]];
      const weightOf = (pieces) => sum(pieces.map((piece) => piece.speechSeconds));
      const spreadOf = (pieces) => standardDeviation(pieces.map((piece) => piece.values.group[0]));
      expect(weightOf(kept)).toBeCloseTo(weightOf(all));
      expect([...pooledValues(kept, 'group')]).toEqual(
        Array.from(pooledValues(all, 'group'), (mean) => expect.closeTo(mean, 1.7)),
      );
      expect(spreadOf(kept) / spreadOf(all)).toBeCloseTo(1, 0.4);
      expect(Math.min(...kept.map((piece) => piece.values.group[1]))).toBeGreaterThan(0);
    }
    expect(summarise(summary)).toEqual(summary);
  },
);
