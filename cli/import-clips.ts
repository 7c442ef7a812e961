import { createHash } from 'node:crypto';
import { createReadStream, openAsBlob } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import pMap from 'p-map';
import type { Client } from '../functions/contract/client.ts';
import type { Correction, ListedClip } from '../functions/contract/clip.ts';
import { digestOf } from '../functions/storage/digest.ts';
import { voiceMetadataKey } from '../functions/training/groups.ts';
import type { CorpusClip } from '../shared/corpus/read.ts';
import { DemeanorError, type ErrorCode } from '../shared/errors.ts';
import { describeFailure, type Failure } from './failure.ts';
import { clearProgress, showProgress } from './progress.ts';

const CLIPS_AT_ONCE = 8;
/** Errors that are one file's. Any other, such as a wrong key, would meet every file. */
const FILE_ERRORS: ErrorCode[] = [
  'unsupported_format',
  'corrupt_audio',
  'no_speech',
  'too_short',
  'too_long',
  'too_large',
  'invalid_request',
  'conflict',
  'not_found',
];

export interface StoredClip {
  id: string;
  isNew: boolean;
}

/** Leaves each recording ready in the service, or gives its failure. Clips are keyed by name. */
export async function importClips(
  client: Client,
  rows: CorpusClip[],
): Promise<{ stored: Map<string, StoredClip>; failures: { clip: string; error: Failure }[] }> {
  const recordings = new Map<string, CorpusClip[]>(rows.map(({ clip }) => [clip, []]));
  for (const row of rows) recordings.get(row.clip)?.push(row);
  const present = new Map<string, ListedClip>();
  for await (const clip of client.items('listClips', { query: { limit: 1000 } })) {
    const key = `${clip.audio?.md5}:${clip.name}`;
    const isBetter = clip.status !== 'failed' || !present.has(key);
    if (recordings.has(clip.name ?? '') && isBetter) present.set(key, clip);
  }

  const stored = new Map<string, StoredClip>();
  const failures: { clip: string; error: Failure }[] = [];
  const importOne = async ([clip, voices]: [string, CorpusClip[]]): Promise<void> => {
    try {
      stored.set(clip, await importRecording(client, voices, present));
    } catch (error) {
      const failure = describeFailure(error);
      if (!(error instanceof ClipFailure || FILE_ERRORS.includes(failure.code))) throw error;
      failures.push({ clip, error: failure });
    }
    showProgress('Importing', stored.size + failures.length, recordings.size);
  };
  await pMap(recordings, importOne, { concurrency: CLIPS_AT_ONCE }).finally(clearProgress);
  return { stored, failures: failures.sort((a, b) => (a.clip < b.clip ? -1 : 1)) };
}

/** The service took the upload and could not analyse it. */
class ClipFailure extends DemeanorError {}

async function importRecording(
  client: Client,
  rows: CorpusClip[],
  present: Map<string, ListedClip>,
): Promise<StoredClip> {
  const [{ clip: name, path }] = rows;
  const hash = createHash('md5');
  await pipeline(createReadStream(path), hash);
  const md5 = hash.digest('hex');

  const found = present.get(`${md5}:${name}`);
  const details = {
    name,
    metadata: metadataOf(rows),
    ...speakersOf(rows),
    voices: rows.length > 1 ? rows.length : undefined,
  };
  // A failure that was the service's own is worth another upload, under another key.
  const isNew = !found || found.error?.code === 'internal_error';
  const { id } = isNew
    ? await client.upload(await openAsBlob(path), details, {
        idempotencyKey: digestOf([details, md5, found?.id]),
      })
    : found;
  const clip = !isNew && found.status === 'ready' ? found : await client.waitForClip(id);
  if (clip.error) throw new ClipFailure(clip.error.code as ErrorCode, clip.error.message);

  const correction = correctionOf(clip, rows);
  if (correction) await client.correctClip({ params: { id }, body: correction });
  return { id, isNew };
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
function correctionOf(clip: ListedClip, rows: CorpusClip[]): Correction | undefined {
  const heard = clip.analysis?.voices ?? [];
  if (rows.some(({ voice }) => (voice === undefined ? heard.length > 1 : voice >= heard.length))) {
    throw new ClipFailure(
      'invalid_request',
      `${heard.length} voices are heard; clips.csv needs a row for each, numbered from 0.`,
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
