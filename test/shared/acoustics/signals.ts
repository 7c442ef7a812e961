import { type Frames, measureFrames } from '../../../shared/acoustics/frames.ts';
import { RATE_HZ, sound } from '../../support/sounds.ts';

/** Harmonics `first` and up of a fundamental whose phase, in cycles, is a function of time. */
export function buzz(seconds: number, cyclesAt: (time: number) => number, first = 1, last = 5) {
  return sound(seconds, (time) => {
    let total = 0;
    for (let k = first; k <= last; k++) total += Math.sin(2 * Math.PI * k * cyclesAt(time)) / k;
    return 0.2 * total;
  });
}

/** The samples without what lies outside 300 to 3400 Hz, and not delayed. */
export function telephoneBand(samples: Float32Array): Float32Array {
  const reach = 64;
  const taps = Array.from({ length: 2 * reach + 1 }, (_, i) => {
    const below = (hz: number) =>
      i === reach
        ? (2 * hz) / RATE_HZ
        : Math.sin((2 * Math.PI * hz * (i - reach)) / RATE_HZ) / (Math.PI * (i - reach));
    return (below(3400) - below(300)) * (0.54 - 0.46 * Math.cos((Math.PI * i) / reach));
  });
  return samples.map((_, n) => {
    let total = 0;
    const end = Math.min(taps.length, samples.length - n + reach);
    for (let i = Math.max(0, reach - n); i < end; i++) total += taps[i] * samples[n + i - reach];
    return total;
  });
}

export function largestGap(a: ArrayLike<number>, b: ArrayLike<number>): number {
  return Array.from(a).reduce((most, value, i) => Math.max(most, Math.abs(value - b[i])), 0);
}

/** The frames of the same sound, 26 dB quieter, upside down and off centre. */
export function remeasured(samples: Float32Array): Frames {
  return measureFrames(samples.map((value) => 0.01 - value / 20));
}
