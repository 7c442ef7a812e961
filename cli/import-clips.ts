import { createHash } from 'node:crypto';
import { createReadStream, openAsBlob } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import pMap from 'p-map';
import type { Client, ListedClip } from '../functions/contract/client.ts';
import { digestOf } from '../functions/storage/digest.ts';
import type { CorpusClip } from '../shared/corpus/read.ts';
import { ERROR_STATUS, type ErrorCode } from '../shared/errors.ts';
import { describeFailure, type Failure } from './failure.ts';
import { correctionOf, detailsOf } from './import-details.ts';
import { clearProgress, showProgress } from './progress.ts';

const CLIPS_AT_ONCE = 8;
/** Clips are analysed about in order, so waiting on a few of them follows the work on all. */
const CLIPS_PER_WAIT = 20;
/** These are about one file. Any other status, as for a wrong key, would meet every file. */
const FILE_STATUSES: number[] = [400, 404, 409, 413, 415, 422];

export interface StoredClip {
  id: string;
  isNew: boolean;
}

export interface ImportedClips {
  /** The recordings that are ready, by name. */
  stored: Map<string, StoredClip>;
  failures: { clip: string; error: Failure }[];
}

/** Uploads what the service lacks, and leaves each recording ready and as clips.csv describes it. */
export async function importClips(client: Client, rows: CorpusClip[]): Promise<ImportedClips> {
  const recordings = new Map<string, CorpusClip[]>(rows.map(({ clip }) => [clip, []]));
  for (const row of rows) recordings.get(row.clip)?.push(row);
  const { stored, failures }: ImportedClips = { stored: new Map(), failures: [] };
  const fail = (clip: string, error: Failure): void => {
    stored.delete(clip);
    failures.push({ clip, error });
  };
  const forEachRecording = (work: (name: string, voices: CorpusClip[]) => Promise<void>) =>
    pMap(
      recordings,
      ([name, voices]) =>
        work(name, voices).catch((error: unknown) => {
          const failure = describeFailure(error);
          if (!FILE_STATUSES.includes(ERROR_STATUS[failure.code])) throw error;
          fail(name, failure);
        }),
      { concurrency: CLIPS_AT_ONCE },
    ).finally(clearProgress);

  const began = new Date().toISOString();
  const known = await listNamed(client, recordings);
  const byContent = new Map<string, ListedClip>();
  for (const clip of known.values()) {
    const key = `${clip.audio?.md5}:${clip.name}`;
    if (clip.status !== 'failed' || !byContent.has(key)) byContent.set(key, clip);
  }
  await forEachRecording(async (name, voices) => {
    stored.set(name, await findOrUpload(client, voices, byContent));
    showProgress('Uploading', stored.size + failures.length, recordings.size);
  });

  await awaitAnalysis(client, [...stored.values()]);
  for (const [id, clip] of await listNamed(client, recordings, began)) known.set(id, clip);
  await forEachRecording(async (name, voices) => {
    const id = stored.get(name)?.id;
    if (!id) return;
    const listed = known.get(id);
    const clip = listed?.status === 'ready' ? listed : await client.waitForClip(id);
    if (clip.error) return fail(name, { ...clip.error, code: clip.error.code as ErrorCode });
    const correction = correctionOf(clip, voices);
    if (correction) await client.correctClip({ params: { id }, body: correction });
  });
  return { stored, failures: failures.sort((a, b) => (a.clip < b.clip ? -1 : 1)) };
}

/** The service's clips that have one of these names, by id. */
async function listNamed(
  client: Client,
  names: Map<string, unknown>,
  from?: string,
): Promise<Map<string, ListedClip>> {
  const clips = new Map<string, ListedClip>();
  for await (const clip of client.items('listClips', { query: { limit: 1000, from } })) {
    if (names.has(clip.name ?? '')) clips.set(clip.id, clip);
  }
  return clips;
}

async function findOrUpload(
  client: Client,
  rows: CorpusClip[],
  byContent: Map<string, ListedClip>,
): Promise<StoredClip> {
  const [{ clip: name, path }] = rows;
  const hash = createHash('md5');
  await pipeline(createReadStream(path), hash);
  const md5 = hash.digest('hex');
  const found = byContent.get(`${md5}:${name}`);
  // A failure that was the service's own is worth another upload, under another key.
  if (found && found.error?.code !== 'internal_error') return { id: found.id, isNew: false };
  const details = detailsOf(rows);
  const idempotencyKey = digestOf([details, md5, found?.id]);
  const { id } = await client.upload(await openAsBlob(path), details, { idempotencyKey });
  return { id, isNew: true };
}

async function awaitAnalysis(client: Client, clips: StoredClip[]): Promise<void> {
  const ids = clips.flatMap(({ id, isNew }) => (isNew ? id : []));
  for (let done = (ids.length - 1) % CLIPS_PER_WAIT; ids[done]; done += CLIPS_PER_WAIT) {
    await client.waitForClip(ids[done]);
    showProgress('Analysing', done + 1, ids.length);
  }
}
