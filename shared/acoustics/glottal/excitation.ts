import { createRealFft } from '../../audio/fft.ts';
import type { Frames, Span } from '../frames.ts';
import { FFT_SIZE, SPECTRUM_BINS, STEP_SAMPLES } from '../grid.ts';
import { EMPHASIS, solvePrediction } from '../lpc.ts';

const ORDER = 10;
/** At 1 only the rise after a closure would count, and at 0 only the trough before it. */
const RISE_WEIGHT = 0.7;

const fft = createRealFft(FFT_SIZE);
const correlation = new Float64Array(ORDER + 1);
const filter = new Float64Array(ORDER + 1);
/** One frame of the inverse-filtered signal, with two samples more on each side. */
const flow = new Float64Array(STEP_SAMPLES + 4);
const input = new Float64Array(flow.length + ORDER);

export interface Excitation {
  /** Peaks upward at each closure if `polarity` is 1, downward if -1. Each frame has unit power. */
  signal: Float32Array;
  /** 1 where closing the glottis lowers the recorded pressure, as it does in the air. */
  polarity: 1 | -1;
}

/**
 * Inverse-filters the given stretches into a rough derivative of the glottal flow. At a closure that
 * has a trough and then its steepest rise, so the direction in which they skew gives the polarity.
 */
export function measureExcitation(frames: Frames, spans: readonly Span[]): Excitation {
  const signal = new Float32Array(frames.samples.length);
  let skew = 0;
  for (const { start, end } of spans) {
    for (let frame = start; frame < end; frame++) {
      fitTract(frames.power, frame);
      inverseFilter(frames.samples, frame);
      skew += storeExcitation(signal, frame);
    }
  }
  return { signal, polarity: skew < 0 ? -1 : 1 };
}

function fitTract(power: Float32Array, frame: number): void {
  const { spectrum, signal } = fft;
  const at = frame * SPECTRUM_BINS;
  for (let bin = 0; bin < SPECTRUM_BINS; bin++) spectrum[2 * bin] = power[at + bin] * EMPHASIS[bin];
  fft.inverse();
  for (let lag = 0; lag <= ORDER; lag++) correlation[lag] = signal[lag];
  solvePrediction(correlation, filter);
}

function inverseFilter(samples: Float32Array, frame: number): void {
  const first = frame * STEP_SAMPLES - 2 - ORDER;
  for (let i = 0; i < input.length; i++) {
    input[i] = samples[Math.min(Math.max(first + i, 0), samples.length - 1)];
  }
  let total = 0;
  for (let i = 0; i < flow.length; i++) {
    let value = 0;
    for (let lag = 0; lag <= ORDER; lag++) value += filter[lag] * input[i + ORDER - lag];
    flow[i] = value;
    total += value;
  }
  for (let i = 0; i < flow.length; i++) flow[i] -= total / flow.length;
}

/** Gives the frame's skewness. */
function storeExcitation(signal: Float32Array, frame: number): number {
  const at = frame * STEP_SAMPLES;
  let squares = 0;
  let cubes = 0;
  for (let i = 0; i < STEP_SAMPLES; i++) {
    const value = RISE_WEIGHT * (flow[i + 3] + flow[i + 4]) - flow[i + 2] - flow[i + 1];
    signal[at + i] = value;
    squares += value * value;
    cubes += value * value * value;
  }
  const scale = squares > 0 ? Math.sqrt(STEP_SAMPLES / squares) : 0;
  for (let i = 0; i < STEP_SAMPLES; i++) signal[at + i] *= scale;
  return (cubes * scale ** 3) / STEP_SAMPLES;
}
