import { bytesSource } from '../../shared/audio/sources.ts';
import { type ExtractOptions, extractFeatures } from '../../shared/features/extract.ts';
import type { Analysis } from '../../shared/models/analysis.ts';
import { groupsNeeded, type Models } from '../../shared/models/model.ts';
import { scoreRecording } from '../../shared/models/score.ts';
import type { ClipTracks } from '../contract/features.ts';
import { TrackOutline } from '../extract/track-outline.ts';

/** The only way from the API into the audio code, which is why it is imported on demand. */
export async function analyseBytes(
  bytes: Uint8Array,
  models: Models,
  { degrees, tracks, ...options }: ExtractOptions & { degrees: number; tracks: boolean },
): Promise<Analysis & { tracks?: ClipTracks }> {
  const outline = tracks ? new TrackOutline() : undefined;
  const recording = await extractFeatures(
    bytesSource(bytes),
    { ...options, groups: groupsNeeded(models) },
    outline?.add,
  );
  return { ...scoreRecording(recording, models, { degrees }), tracks: outline?.tracks() };
}
