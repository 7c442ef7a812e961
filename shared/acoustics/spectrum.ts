import { createRealFft } from '../audio/fft.ts';
import { FFT_SIZE, hannWindow, SPECTRUM_BINS, STEP_SAMPLES, WINDOW_SAMPLES } from './grid.ts';

const fft = createRealFft(FFT_SIZE);
const hann = hannWindow(WINDOW_SAMPLES);
/** Scaled so that a frame's bins add up to the mean square of its samples. */
const scale = Math.sqrt(2 / (FFT_SIZE * hann.reduce((total, value) => total + value * value, 0)));
const taper = hann.map((value) => value * scale);
const LEAD_SAMPLES = (WINDOW_SAMPLES - STEP_SAMPLES) / 2;

/** Levels stop this far under the loudest frame, so that digital silence follows the gain too. */
const FLOOR_RATIO = 1e-9;
const SILENT_POWER = 1e-20;

export interface Spectra {
  power: Float32Array;
  levelDb: Float32Array;
  /** The level of each frame's own 10 ms, less that of its whole window. */
  middleDb: Float32Array;
  /** The power that stands in for less. */
  floor: number;
}

export function powerToDb(power: number): number {
  return (10 / Math.LN10) * Math.log(power);
}

/** The window's normalised autocorrelation at a lag in samples (Boersma 1993). */
export function windowCorrelation(lag: number): number {
  const turn = (2 * Math.PI * lag) / WINDOW_SAMPLES;
  return ((1 - lag / WINDOW_SAMPLES) * (2 + Math.cos(turn))) / 3 + Math.sin(turn) / (2 * Math.PI);
}

/** Each frame's power spectrum and level, under a Hann window and less any constant offset. */
export function measureSpectra(samples: Float32Array, count: number): Spectra {
  const power = new Float32Array(count * SPECTRUM_BINS);
  const levelDb = new Float32Array(count);
  const middleDb = new Float32Array(count);
  let loudest = 0;
  for (let frame = 0; frame < count; frame++) {
    middleDb[frame] = loadWindow(samples, frame * STEP_SAMPLES - LEAD_SAMPLES);
    fft.forward();
    levelDb[frame] = storePower(power, frame * SPECTRUM_BINS);
    loudest = Math.max(loudest, levelDb[frame]);
  }
  const floor = Math.max(loudest * FLOOR_RATIO, SILENT_POWER);
  for (let frame = 0; frame < count; frame++) {
    levelDb[frame] = powerToDb(levelDb[frame] + floor);
    middleDb[frame] = powerToDb(middleDb[frame] + floor) - levelDb[frame];
  }
  return { power, levelDb, middleDb, floor };
}

/** Gives the mean square of the frame's own samples. */
function loadWindow(samples: Float32Array, start: number): number {
  const { signal } = fft;
  const from = Math.max(0, -start);
  const to = Math.min(WINDOW_SAMPLES, samples.length - start);
  let total = 0;
  for (let i = from; i < to; i++) total += samples[start + i];
  const offset = total / (to - from);
  if (to - from < WINDOW_SAMPLES) signal.fill(0);
  for (let i = from; i < to; i++) signal[i] = (samples[start + i] - offset) * taper[i];
  let squares = 0;
  for (let i = LEAD_SAMPLES; i < LEAD_SAMPLES + STEP_SAMPLES; i++) {
    squares += (samples[start + i] - offset) ** 2;
  }
  return squares / STEP_SAMPLES;
}

function storePower(power: Float32Array, at: number): number {
  const { spectrum } = fft;
  let total = 0;
  for (let bin = 1; bin < SPECTRUM_BINS; bin++) {
    const value = spectrum[2 * bin] ** 2 + spectrum[2 * bin + 1] ** 2;
    power[at + bin] = value;
    total += value;
  }
  return total;
}
