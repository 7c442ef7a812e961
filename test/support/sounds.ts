import { type Random, randomNormal } from '../../shared/random.ts';
import { joinSamples } from './decode.ts';

/** Sounds at 8 kHz that are not speech, and ways to put sounds together. */

export const RATE_HZ = 8000;

export function sound(seconds: number, at: (time: number) => number): Float32Array {
  const samples = silence(seconds);
  for (let i = 0; i < samples.length; i++) samples[i] = at(i / RATE_HZ);
  return samples;
}

export const silence = (seconds: number): Float32Array =>
  new Float32Array(Math.round(seconds * RATE_HZ));

export function tones(seconds: number, ...hz: number[]): Float32Array {
  return sound(seconds, (time) =>
    hz.reduce((sum, f) => sum + 0.15 * Math.sin(2 * Math.PI * f * time), 0),
  );
}

/** White at a `dullness` of 0, and close to brown at 0.99. */
export function noise(seconds: number, random: Random, dullness = 0): Float32Array {
  const gain = 0.05 * Math.sqrt(1 - dullness ** 2);
  let last = 0;
  return sound(seconds, () => {
    last = dullness * last + gain * randomNormal(random);
    return last;
  });
}

/** Mains hum with every harmonic up to 2 kHz. */
export function hum(seconds: number, hz: number): Float32Array {
  const period = sound(1, (time) => {
    let sum = 0;
    for (let k = 1; k * hz < 2000; k++) sum += (0.1 / k) * Math.sin(2 * Math.PI * k * hz * time);
    return sum;
  });
  return repeated(period, seconds);
}

export function keyPresses(
  count: number,
  random: Random,
  onSeconds = 0.1,
  offSeconds = 0.1,
): Float32Array {
  const presses = Array.from({ length: count }, () => [
    tones(onSeconds, pick([697, 770, 852, 941], random), pick([1209, 1336, 1477], random)),
    silence(offSeconds),
  ]);
  return joined(...presses.flat());
}

export function pick<Item>(items: readonly Item[], random: Random): Item {
  return items[Math.floor(random() * items.length)];
}

export function repeated(samples: Float32Array, seconds: number): Float32Array {
  return silence(seconds).map((_, i) => samples[i % samples.length]);
}

export const joined = (...parts: Float32Array[]): Float32Array => joinSamples(parts);

export function amplified(samples: Float32Array, db: number): Float32Array {
  const gain = 10 ** (db / 20);
  const result = samples.slice();
  for (let i = 0; i < result.length; i++) result[i] *= gain;
  return result;
}

export function levelOf(samples: Float32Array): number {
  let squares = 1e-12;
  for (let i = 0; i < samples.length; i++) squares += samples[i] ** 2;
  return 10 * Math.log10(squares / samples.length);
}

export const atLevel = (samples: Float32Array, db: number): Float32Array =>
  amplified(samples, db - levelOf(samples));

/** The sum, as long as the first. */
export function mixed(first: Float32Array, second: Float32Array): Float32Array {
  const sum = first.slice();
  for (let i = 0; i < Math.min(sum.length, second.length); i++) sum[i] += second[i];
  return sum;
}

/** `samples` with another sound behind it, `db` down. */
export function over(samples: Float32Array, behind: Float32Array, db: number): Float32Array {
  return mixed(samples, atLevel(behind, levelOf(samples) - db));
}
