import { hannWindow } from '../acoustics/grid.ts';
import { createRealFft } from '../audio/fft.ts';
import { ANALYSIS_RATE_HZ } from '../audio/stream.ts';
import { type Random, randomNormal } from '../random.ts';
import { ascending, mean, quantile, sum } from '../statistics.ts';
import type { Degradation } from './augment.ts';

const SIZE = 256;
const HOP = SIZE / 4;
const BINS = SIZE / 2;
const fft = createRealFft(SIZE);
const hann = hannWindow(SIZE);

/** The quietest frames hold the room's noise alone. */
const NOISE_SHARE = 0.15;
/** Late reverberation: this share of what was heard 40 ms before, dying away by a quarter a hop. */
const ECHO_HOPS = 5;
const ECHO_SHARE = 0.08;
const ECHO_DECAY = 0.75;
/** The relative depth of each cosine that a microphone's response is drawn from. */
const RIPPLES = [1, 0.7, 0.5, 0.4];

/** Fills `fft.spectrum` from the windowed frame that ends one hop into `frame`'s own. */
function transform(samples: Float32Array, frame: number): void {
  const start = (frame + 1) * HOP - SIZE;
  for (let i = 0; i < SIZE; i++) fft.signal[i] = hann[i] * (samples[start + i] ?? 0);
  fft.forward();
}

function powerSpectra(samples: Float32Array): Float32Array[] {
  return Array.from({ length: Math.ceil(samples.length / HOP) }, (_, frame) => {
    transform(samples, frame);
    const power = new Float32Array(BINS);
    for (let bin = 0; bin < BINS; bin++)
      power[bin] = fft.spectrum[2 * bin] ** 2 + fft.spectrum[2 * bin + 1] ** 2;
    return power;
  });
}

/** A random smooth response, as a gain for each bin. Half the time a line takes its bass away. */
function microphone(spreadDb: number, random: Random): Float32Array {
  const depthsDb = RIPPLES.map((ripple) => ripple * spreadDb * randomNormal(random));
  const cutoffHz = random() < 0.5 ? 0 : 200 + 150 * random();
  const steepness = 2 + 18 * random() ** 2;
  return new Float32Array(BINS).map((_, bin) => {
    const hz = (bin * ANALYSIS_RATE_HZ) / SIZE;
    const place = Math.log(1 + hz / 500) / Math.log(9);
    const colourDb = sum(depthsDb.map((depth, i) => depth * Math.cos(Math.PI * (i + 1) * place)));
    return 10 ** (colourDb / 20) / Math.sqrt(1 + (cutoffHz / (hz + 10)) ** steepness);
  });
}

/**
 * The voice as another microphone would have heard it from close by. The room's noise and its late
 * reverberation are subtracted from each frame's power spectrum, and the microphone's gain for each of
 * 128 bins is applied.
 */
export function closeUp(samples: Float32Array, response: Float32Array): Float32Array {
  const spectra = powerSpectra(samples);
  const quietest = quantile(ascending(spectra.map(sum)), NOISE_SHARE);
  const quiet = spectra.filter((power) => sum(power) <= quietest);
  const noise = new Float32Array(BINS).map((_, bin) => mean(quiet.map((power) => power[bin])));
  const echo = new Float32Array(BINS);
  const output = new Float32Array(samples.length);
  spectra.forEach((power, frame) => {
    transform(samples, frame);
    const [before, early] = [spectra[frame - 1] ?? power, spectra[frame - ECHO_HOPS]];
    for (let bin = 0; bin < BINS; bin++) {
      echo[bin] = ECHO_DECAY * echo[bin] + (early ? ECHO_SHARE * early[bin] : 0);
      const heard = 0.6 * power[bin] + 0.4 * before[bin] + Number.MIN_VALUE;
      const direct = Math.max(0.01, 1 - (2 * noise[bin] + echo[bin]) / heard);
      const gain = response[bin] * Math.sqrt(direct * Math.sqrt(direct));
      fft.spectrum[2 * bin] *= gain;
      fft.spectrum[2 * bin + 1] *= gain;
    }
    fft.inverse();
    const start = (frame + 1) * HOP - SIZE;
    // Squared Hann windows a quarter apart add up to 1.5, and the transforms scale by their size.
    for (let i = Math.max(0, -start); i < Math.min(SIZE, output.length - start); i++) {
      output[start + i] += (hann[i] * fft.signal[i]) / (1.5 * SIZE);
    }
  });
  return output;
}

/**
 * A corpus from one room teaches that a crisp voice is a raised one, since only raised voices stand
 * clear of that room. These copies show the same voices through a good microphone and a poor one.
 */
export const CLOSE_UPS: Degradation[] = [3, 6].map(
  (colourDb) => (samples, random) => closeUp(samples, microphone(colourDb, random)),
);
