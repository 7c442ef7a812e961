import { BandLimiter } from './band-limit.ts';
import { Interpolator } from './interpolate.ts';
import { ANALYSIS_RATE_HZ } from './stream.ts';

/**
 * Brings channels to the analysis rate, with no shift in time and one passband for every rate.
 *
 * The band is cut in the frequency domain, where a steep edge costs nothing, and a shorter inverse
 * transform lowers the rate. For 16, 32 or 48 kHz that lands on the analysis rate. Other rates land
 * at twice that or more, where a few taps interpolate exactly enough.
 */
export class Resampler {
  readonly rateHz: number;
  private readonly stages: { limiter: BandLimiter; interpolator?: Interpolator }[];
  private taken = 0;
  private given = 0;

  constructor(rateHz: number, channels: number) {
    this.rateHz = rateHz;
    this.stages = Array.from({ length: rateHz === ANALYSIS_RATE_HZ ? 0 : channels }, () => {
      const limiter = new BandLimiter(rateHz);
      const step = limiter.outputRateHz / ANALYSIS_RATE_HZ;
      return { limiter, interpolator: step === 1 ? undefined : new Interpolator(step) };
    });
  }

  /** The block that this run completes, if any. */
  push(run: Float32Array[]): Float32Array[][] {
    if (this.stages.length === 0) return [run];
    this.taken += run[0].length;
    return this.finish(this.stages.map(({ limiter }, channel) => limiter.push(run[channel])));
  }

  /** What the filters still hold. */
  end(): Float32Array[][] {
    if (this.stages.length === 0) return [];
    return this.finish(this.stages.map(({ limiter }) => limiter.end()));
  }

  private finish(limited: Float32Array[]): Float32Array[][] {
    const owed = Math.round((this.taken * ANALYSIS_RATE_HZ) / this.rateHz) - this.given;
    const block = limited.map((samples, channel) =>
      (this.stages[channel].interpolator?.push(samples) ?? samples).subarray(0, owed),
    );
    this.given += block[0].length;
    return block[0].length > 0 ? [block] : [];
  }
}
