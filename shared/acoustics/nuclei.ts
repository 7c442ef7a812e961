import { mean } from '../statistics.ts';
import { findFormants } from './formants.ts';
import { type Frames, type Span, spectrumAt } from './frames.ts';
import { SPECTRUM_BINS, STEP_SECONDS } from './grid.ts';
import { harmonicityDb } from './harmonicity.ts';
import { semitones } from './pitch.ts';
import type { Resonance } from './poles.ts';
import { type SpectralShape, spectralShape } from './spectral-shape.ts';
import { findSyllables, type Syllable } from './syllables.ts';

/** A glide is heard once its slope in semitones/s reaches this over its length squared (Mertens). */
const GLISSANDO_THRESHOLD = 0.32;

/** The personality paper's short-term features. Measures of change are null for a single frame. */
export interface Nucleus {
  nucleusSeconds: number;
  syllableSeconds: number;
  pitchSemitones: number;
  energyDb: number;
  harmonicityDb: number;
  shape: SpectralShape;
  jitterSeconds: number | null;
  shimmer: number | null;
  glissando: number | null;
  formants: Resonance[] | null;
}

const summedPower = new Float32Array(SPECTRUM_BINS);

export function measureNuclei(frames: Frames): Nucleus[] {
  return findSyllables(frames).map((syllable) => measureNucleus(frames, syllable));
}

function measureNucleus(frames: Frames, syllable: Syllable): Nucleus {
  const { nucleus, nucleusSeconds } = syllable;
  const pitchHz = frames.pitchHz.subarray(nucleus.start, nucleus.end);
  const tones = pitchHz.map(semitones);
  let harmonicity = 0;
  summedPower.fill(0);
  for (let frame = nucleus.start; frame < nucleus.end; frame++) {
    const power = spectrumAt(frames, frame);
    harmonicity += harmonicityDb(power, frames.pitchHz[frame]);
    for (let bin = 0; bin < SPECTRUM_BINS; bin++) summedPower[bin] += power[bin];
  }
  const moves = pitchHz.length > 1;
  return {
    nucleusSeconds,
    syllableSeconds: (syllable.end - syllable.start) * STEP_SECONDS,
    pitchSemitones: mean(tones),
    energyDb: mean(frames.levelDb.subarray(nucleus.start, nucleus.end)),
    harmonicityDb: harmonicity / pitchHz.length,
    shape: spectralShape(summedPower),
    jitterSeconds: moves ? jitterSeconds(pitchHz) : null,
    shimmer: moves ? shimmer(frames.levelDb, nucleus) : null,
    glissando: moves ? glissandoLikelihood(tones) : null,
    formants: findFormants(summedPower, mean(pitchHz)),
  };
}

/** The mean absolute change of the period from one frame to the next. */
export function jitterSeconds(pitchHz: ArrayLike<number>): number {
  let total = 0;
  for (let i = 1; i < pitchHz.length; i++) total += Math.abs(1 / pitchHz[i] - 1 / pitchHz[i - 1]);
  return total / (pitchHz.length - 1);
}

/** The mean absolute change of amplitude between frames, over the mean of the five frames round. */
export function shimmer(levelDb: Float32Array, { start, end }: Span): number {
  const first = Math.max(0, start - 1);
  const amplitudes = levelDb.subarray(first, end + 2).map((db) => Math.exp((db * Math.LN10) / 20));
  let total = 0;
  for (let i = start + 1 - first; i < end - first; i++) {
    const local = mean(amplitudes.subarray(Math.max(0, i - 2), i + 3));
    total += Math.abs(amplitudes[i] - amplitudes[i - 1]) / local;
  }
  return total / (end - start - 1);
}

/** 0..1: the least-squares slope of a pitch track in semitones, over the slope that is just heard. */
export function glissandoLikelihood(tones: ArrayLike<number>): number {
  let moment = 0;
  let squares = 0;
  for (let i = 0; i < tones.length; i++) {
    const seconds = (i - (tones.length - 1) / 2) * STEP_SECONDS;
    moment += seconds * tones[i];
    squares += seconds * seconds;
  }
  const lengthSeconds = tones.length * STEP_SECONDS;
  return Math.min(1, (Math.abs(moment / squares) * lengthSeconds ** 2) / GLISSANDO_THRESHOLD);
}
