import { createRealFft, type RealFft } from './fft.ts';
import { ANALYSIS_RATE_HZ } from './stream.ts';
import { unfilledFloats } from './unfilled.ts';

/** The band is flat up to this share of its width (3.8 kHz), and falls to nothing at its edge. */
const FLAT_SHARE = 0.95;
const BLOCK_SECONDS = 0.25;
/** Each block loses one part in 16 at either end, by when the filter's ringing has died away. */
const MARGIN_PARTS = 16;

/** Transform sizes: powers of two, and those times 3 and 5. */
const SIZES = [7, 8, 9, 10, 11, 12, 13, 14]
  .flatMap((power) => [4, 5, 6].map((factor) => factor * 2 ** power))
  .sort((a, b) => a - b);

function sizeFrom(least: number): number {
  return SIZES.find((size) => size >= least) as number;
}

/** One transform for each size that has been met, kept for good. Together they take 8 MB. */
const transforms = new Map<number, RealFft>();

function transformOf(size: number): RealFft {
  const transform = transforms.get(size) ?? createRealFft(size);
  transforms.set(size, transform);
  return transform;
}

/** Weights a block's lowest bins, drops the rest and gives `size` samples, until the next call. */
function spectralResize(block: Float32Array, gains: Float32Array, size: number): Float32Array {
  const from = transformOf(block.length);
  const to = transformOf(size);
  from.signal.set(block);
  from.forward();
  const source = from.spectrum;
  const target = to.spectrum;
  for (let bin = 0; bin < gains.length; bin++) {
    const gain = gains[bin];
    target[2 * bin] = source[2 * bin] * gain;
    target[2 * bin + 1] = source[2 * bin + 1] * gain;
  }
  target.fill(0, 2 * gains.length);
  target[1] = 0;
  to.inverse();
  return to.signal;
}

/** Cuts one channel to the analysis band by overlap-save, and lowers its rate by a simple ratio. */
export class BandLimiter {
  readonly outputRateHz: number;
  private readonly block: Float32Array;
  private readonly outputSize: number;
  private readonly gains: Float32Array;
  private filled = 0;
  private last = 0;

  constructor(rateHz: number) {
    const size = sizeFrom(rateHz * BLOCK_SECONDS);
    const exact = (size * ANALYSIS_RATE_HZ) / rateHz;
    this.outputSize = SIZES.includes(exact) ? exact : sizeFrom(2 * exact);
    this.outputRateHz = (rateHz * this.outputSize) / size;
    this.block = new Float32Array(size);
    const edgeBin = Math.min(exact, size) / 2;
    this.gains = new Float32Array(Math.ceil(edgeBin));
    for (let bin = 0; bin < edgeBin; bin++) {
      const rise = Math.min(1, (1 - bin / edgeBin) / (1 - FLAT_SHARE));
      this.gains[bin] = Math.sin((Math.PI / 2) * rise) ** 2 / size;
    }
  }

  push(samples: Float32Array): Float32Array {
    const { block, outputSize } = this;
    const margin = block.length / MARGIN_PARTS;
    const hop = block.length - 2 * margin;
    const outputMargin = outputSize / MARGIN_PARTS;
    const outputHop = outputSize - 2 * outputMargin;
    if (this.filled === 0) {
      // The signal is held level beyond both ends, so that an offset makes no step there.
      block.fill(samples[0], 0, margin);
      this.filled = margin;
    }
    this.last = samples[samples.length - 1];

    const blocks = Math.max(0, Math.floor((this.filled + samples.length - 2 * margin) / hop));
    const out = unfilledFloats(blocks * outputHop);
    let taken = 0;
    for (let index = 0; index < blocks; index++) {
      const wanted = block.length - this.filled;
      block.set(samples.subarray(taken, taken + wanted), this.filled);
      taken += wanted;
      const resized = spectralResize(block, this.gains, outputSize);
      out.set(resized.subarray(outputMargin, outputMargin + outputHop), index * outputHop);
      block.copyWithin(0, hop);
      this.filled = 2 * margin;
    }
    block.set(samples.subarray(taken), this.filled);
    this.filled += samples.length - taken;
    return out;
  }

  /** The rest of the signal, and more than that. */
  end(): Float32Array {
    return this.push(new Float32Array(2 * this.block.length).fill(this.last));
  }
}
