import { namedFeatures } from '../features/named.ts';
import type { ReadOptions } from './analyze.ts';
import { type AudioInput, withInput } from './input.ts';
import { checkRanges } from './options.ts';

export interface FeaturesOptions extends ReadOptions {
  /** Adds pitch, intensity and formants for every 10 ms, and the syllable nuclei. */
  tracks?: boolean;
}

export type Features = Awaited<ReturnType<typeof namedFeatures>>;

/** Every named feature of each voice, for any audio that decodes. */
export async function features(
  audio: AudioInput,
  options: FeaturesOptions = {},
): Promise<Features> {
  checkRanges(options);
  const { tracks, voices, format } = options;
  return withInput(audio, (source, name) =>
    namedFeatures(source, { tracks, voices, format, name }),
  );
}
