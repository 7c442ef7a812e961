import type { Frames } from '../acoustics/frames.ts';
import type { Contour } from './affect-contour.ts';
import { type StyleBasis, styleBasis } from './style-basis.ts';

/** The style group's tracks, which gain, noise and a telephone band hardly move, as contours. */
export interface AffectBasis extends StyleBasis {
  /** Pitch in semitones, counting where a frame is voiced and as far as it is sound. */
  melody: Contour;
  /** Level in dB, counting everywhere. */
  envelope: Contour;
}

export function affectBasis(frames: Frames): AffectBasis {
  const basis = styleBasis(frames);
  const { count, pitch, sound, levelDb } = basis;
  const melody = { values: new Float64Array(count), weights: new Float64Array(count) };
  for (let frame = 0; frame < count; frame++) {
    if (Number.isNaN(pitch[frame])) continue;
    melody.values[frame] = pitch[frame];
    melody.weights[frame] = sound[frame];
  }
  const envelope = { values: levelDb, weights: new Float64Array(count).fill(1) };
  return { ...basis, melody, envelope };
}

/** What the three numbers of `shapeOf` say of some quality, such as "pitch". */
export function shapeWords(quality: string) {
  return [
    { name: 'Fall', high: `${quality} that falls`, low: `${quality} that rises` },
    { name: 'Sag', high: `${quality} that sags midway`, low: `${quality} that peaks midway` },
    { name: 'Wave', high: `${quality} that peaks late`, low: `${quality} that peaks early` },
  ];
}
