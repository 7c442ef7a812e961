import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Resampler } from '../../../shared/audio/resample.ts';
import { joinSamples } from '../../support/decode.ts';
import { agreementDb, levelDb, tone } from './signals.ts';

function resample(samples: Float32Array, rateHz: number, runLength = samples.length): Float32Array {
  const resampler = new Resampler(rateHz, 1);
  const blocks: Float32Array[][] = [];
  for (let at = 0; at < samples.length; at += runLength) {
    blocks.push(...resampler.push([samples.subarray(at, at + runLength)]));
  }
  return joinSamples([...blocks, ...resampler.end()].map(([channel]) => channel));
}

/** Away from the ends, where a tone's sudden start spreads over the band. */
const middle = (samples: Float32Array) => samples.subarray(400, -400);

describe.each([8001, 11_025, 16_000, 22_050, 32_000, 44_100, 48_000, 96_000, 384_000])(
  'from %i Hz',
  (rateHz) => {
    it.each([60, 1000, 3700])('a tone of %i Hz keeps its level and its phase', (hz) => {
      const samples = resample(tone(hz, rateHz, 1), rateHz);
      expect(agreementDb(middle(samples), middle(tone(hz, 8000, 1)))).toBeGreaterThan(60);
    });

    it('the band is 6 dB down at 3,900 Hz', () => {
      const samples = tone(3900, rateHz, 1);
      expect(levelDb(middle(resample(samples, rateHz))) - levelDb(samples)).toBeCloseTo(-6, 1);
    });
  },
);

it.each([11_025, 16_000, 44_100, 48_000])('nothing above 4 kHz folds down from %i Hz', (rateHz) => {
  for (const hz of [4100, 5000, 0.49 * rateHz]) {
    const samples = tone(hz, rateHz, 1);
    expect(levelDb(middle(resample(samples, rateHz))) - levelDb(samples)).toBeLessThan(-70);
  }
});

it('any rate and length give the right count, and a constant unchanged, in runs of any size', () => {
  const rate = fc.oneof(
    fc.integer({ min: 1000, max: 50_000 }),
    fc.integer({ min: 1000, max: 384_000 }),
  );
  fc.assert(
    fc.property(
      rate,
      fc.integer({ min: 1, max: 30_000 }),
      fc.integer({ min: 50, max: 9000 }),
      (rateHz, length, run) => {
        const samples = resample(new Float32Array(length).fill(0.25), rateHz, run);
        expect(samples).toHaveLength(Math.round((length * 8000) / rateHz));
        expect(samples.every((value) => Math.abs(value - 0.25) < 1e-5)).toBe(true);
      },
    ),
    { seed: 1, numRuns: 100 },
  );
});

it('does not depend on how the samples arrive', () => {
  const samples = tone(997, 44_100, 3);
  expect(agreementDb(resample(samples, 44_100, 777), resample(samples, 44_100))).toBeGreaterThan(
    100,
  );
});
