import { resonator } from './speech.ts';

const RATE_HZ = 8000;
const FINE_RATE_HZ = 48_000;
const BANDWIDTHS_HZ = [70, 100, 140, 200, 280];

/** F1 to F5 of a man's vowels. */
export const VOWEL_FORMANTS = {
  a: [730, 1090, 2440, 3400, 4500],
  e: [530, 1840, 2480, 3500, 4500],
  i: [300, 2250, 3000, 3600, 4600],
  o: [570, 840, 2410, 3300, 4400],
  u: [330, 900, 2240, 3300, 4400],
};

function bisect(rises, low, high) {
  for (let step = 0; step < 50; step++) {
    const middle = (low + high) / 2;
    if (rises(middle) > 0) high = middle;
    else low = middle;
  }
  return low;
}

/** The LF flow derivative over one period from the opening, solved numerically; its trough is -1. */
export function lfPulse({ ra, rk, oq }) {
  const omega = (Math.PI * (1 + rk)) / oq;
  const epsilon = bisect((e) => e * ra - 1 + Math.exp(-e * (1 - oq)), 1e-3, 2 / ra);
  const pulse = (alpha) => (t) =>
    t <= oq
      ? (-Math.exp(alpha * (t - oq)) * Math.sin(omega * t)) / Math.sin(omega * oq)
      : (Math.exp(-epsilon * (1 - oq)) - Math.exp(-epsilon * (t - oq))) / (epsilon * ra);
  const netFlow = (alpha) => {
    const at = pulse(alpha);
    let total = 0;
    for (let i = 0; i < 2000; i++) total += at((i + 0.5) / 2000);
    return total;
  };
  return pulse(bisect((alpha) => -netFlow(alpha), -10, 100));
}

/**
 * A steady vowel at 8 kHz: LF pulses with Ee = `ee` through resonators that run at `tractRateHz`
 * and have unit gain at 0 Hz. Formants past half that rate are left out.
 */
export function synthesiseVowel(options) {
  const { shape, pitchHz, formantsHz, seconds = 0.4, ee = 0.05, tractRateHz = 16_000 } = options;
  const pulse = lfPulse(shape);
  const source = new Float64Array(Math.round(seconds * FINE_RATE_HZ)).map(
    (_, i) => ee * pulse(((i * pitchHz) / FINE_RATE_HZ) % 1),
  );
  const signal = decimate(source, FINE_RATE_HZ / tractRateHz);
  for (const [k, hz] of formantsHz.filter((hz) => hz < tractRateHz / 2).entries()) {
    const resonate = resonator(tractRateHz);
    for (let i = 0; i < signal.length; i++) signal[i] = resonate(signal[i], hz, BANDWIDTHS_HZ[k]);
  }
  return Float32Array.from(decimate(signal, tractRateHz / RATE_HZ));
}

function decimate(signal, factor) {
  if (factor === 1) return signal;
  const reach = 24 * factor;
  const taps = Array.from({ length: 2 * reach + 1 }, (_, i) => {
    const angle = (Math.PI * (i - reach)) / factor;
    const sinc = angle === 0 ? 0.96 : Math.sin(0.96 * angle) / angle;
    return (sinc * Math.sin((Math.PI * i) / (2 * reach)) ** 2) / factor;
  });
  return new Float64Array(Math.floor(signal.length / factor)).map((_, n) => {
    const first = n * factor - reach;
    const end = Math.min(taps.length, signal.length - first);
    let total = 0;
    for (let i = Math.max(0, -first); i < end; i++) total += taps[i] * signal[first + i];
    return total;
  });
}
