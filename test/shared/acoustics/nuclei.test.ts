import { expect, test } from 'vitest';
import { measureFrames, spectrumAt } from '../../../shared/acoustics/frames.ts';
import { BIN_HZ, SPECTRUM_BINS } from '../../../shared/acoustics/grid.ts';
import { harmonicityDb } from '../../../shared/acoustics/harmonicity.ts';
import { glissandoLikelihood, jitterSeconds, shimmer } from '../../../shared/acoustics/nuclei.ts';
import { spectralShape } from '../../../shared/acoustics/spectral-shape.ts';
import { seededRandom } from '../../../shared/random.ts';
import { mean } from '../../../shared/statistics.ts';
import { noise, over } from '../../support/sounds.ts';
import { buzz } from './signals.ts';

const spectrum = (at: (hz: number) => number) =>
  new Float32Array(SPECTRUM_BINS).map((_, bin) => at(bin * BIN_HZ));

test.each([5, 15, 25])('a buzz %i dB over noise has that harmonicity within 1 dB', (db) => {
  const frames = measureFrames(
    over(
      buzz(1, (t) => 173 * t, 1, 20),
      noise(1, seededRandom(1)),
      db,
    ),
  );
  const ratios = frames.pitchHz.map((hz, i) => harmonicityDb(spectrumAt(frames, i), hz));
  expect(Math.abs(mean(ratios.slice(3, -3)) - db)).toBeLessThan(1);
});

test('a Gaussian spectrum has its centre as centroid, and no skewness or kurtosis', () => {
  const shape = spectralShape(spectrum((hz) => Math.exp(-(((hz - 1700) / 250) ** 2))));
  expect(shape.centroidHz).toBeCloseTo(1700, 1);
  expect(shape.skewness).toBeCloseTo(0, 3);
  expect(shape.kurtosis).toBeCloseTo(0, 3);
});

test('an exponential spectrum has its own slope, and a skewness near 2', () => {
  const shape = spectralShape(spectrum((hz) => 10 ** ((-25 * hz) / 10_000)));
  expect(shape.slopeDbPerKhz).toBeCloseTo(-25, 1);
  expect(shape.skewness).toBeCloseTo(2, 1);
});

test('jitter is the mean change of the period', () => {
  expect(jitterSeconds([100, 125, 125])).toBeCloseTo(0.001, 9);
});

test('shimmer is the change of amplitude over its five-frame mean', () => {
  const levelDb = Float32Array.of(9, 1, 2, 3, 4, 5, 9).map(
    (amplitude) => 20 * Math.log10(amplitude),
  );
  expect(shimmer(levelDb, { start: 2, end: 4 })).toBeCloseTo(1 / 3, 5);
});

test.each([
  [2, 0.625],
  [-2, 0.625],
  [0, 0],
  [5, 1],
])('a glide of %i semitones in 100 ms has a likelihood of %d', (semitones, likelihood) => {
  const tones = Array.from({ length: 10 }, (_, i) => 7 + (semitones * i) / 10);
  expect(glissandoLikelihood(tones)).toBeCloseTo(likelihood, 6);
});
