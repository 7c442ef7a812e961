import type { Correction, ListedClip, UploadDetails } from '../functions/contract/clip.ts';
import { voiceMetadataKey } from '../functions/training/groups.ts';
import type { CorpusClip } from '../shared/corpus/read.ts';
import { DemeanorError } from '../shared/errors.ts';

/** What a recording's rows of clips.csv say of it, as an upload takes that. */
export function detailsOf(rows: CorpusClip[]): UploadDetails {
  const voices = rows.length > 1 ? rows.length : undefined;
  return { name: rows[0].clip, metadata: metadataOf(rows), ...speakersOf(rows), voices };
}

function metadataOf(rows: CorpusClip[]): Record<string, string> {
  const entries = rows.flatMap(({ voice, groups }) =>
    Object.entries(groups).map(([column, value]) => [
      voice === undefined ? column : voiceMetadataKey(column, voice),
      value,
    ]),
  );
  return Object.fromEntries(entries);
}

/** `numberOf` gives the number under which the service knows a voice's speaker. */
function speakersOf(
  rows: CorpusClip[],
  numberOf = (voice: number): number => voice,
): { speaker?: string; speakers?: Record<string, string> } {
  const named = rows.filter(({ speaker }) => speaker);
  if (rows.length === 1 && rows[0].voice === undefined) return { speaker: named[0]?.speaker };
  const entries = named.map(({ voice = 0, speaker }) => [numberOf(voice), speaker]);
  return { speakers: Object.fromEntries(entries) };
}

/** What makes an analysed clip agree with clips.csv, if it does not. Throws if nothing can. */
export function correctionOf(clip: ListedClip, rows: CorpusClip[]): Correction | undefined {
  const heard = clip.analysis?.voices ?? [];
  if (rows.some(({ voice }) => (voice === undefined ? heard.length > 1 : voice >= heard.length))) {
    throw new DemeanorError(
      'invalid_request',
      `${heard.length} voices are heard; clips.csv needs a row for each, numbered from 0. To have it divided anew, delete the clip ${clip.id} and import again.`,
    );
  }
  const metadata = metadataOf(rows);
  const agrees =
    rows.every(({ voice = 0, speaker }) => !speaker || heard[voice].speaker === speaker) &&
    Object.entries(metadata).every(([key, value]) => clip.metadata[key] === value);
  if (agrees) return undefined;
  const byChannel = new Set(heard.map(({ channel }) => channel)).size === heard.length;
  const speakers = speakersOf(rows, (voice) => (byChannel ? heard[voice].channel : voice));
  return { ...(speakers.speakers && { speaker: null }), ...speakers, metadata };
}
