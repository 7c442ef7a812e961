import pMap from 'p-map';
import { type Clip, namedSpeakers } from './clip.ts';
import { getRecord, getRecords, nameKeyOf } from './clip-records.ts';
import { queryItems } from './items.ts';
import { speakersBeingErased } from './speakers.ts';

const CONCURRENT_LOOKUPS = 32;

export type VisibleClip = Clip & { status: Exclude<Clip['status'], 'receiving' | 'erasing'> };

function visible(clips: Clip[], erasing: Set<string>): VisibleClip[] {
  return clips.filter(
    (clip): clip is VisibleClip =>
      clip.status !== 'receiving' &&
      clip.status !== 'erasing' &&
      !namedSpeakers(clip).some((speaker) => erasing.has(speaker)),
  );
}

/** Like all readers here, it leaves out a clip that is being erased, alone or with a speaker. */
export async function readClip(id: string): Promise<VisibleClip | undefined> {
  const [clip, erasing] = await Promise.all([getRecord(id), speakersBeingErased()]);
  return clip && visible([clip], erasing)[0];
}

export async function readClips(ids: string[]): Promise<Map<string, VisibleClip>> {
  if (ids.length === 0) return new Map();
  const [clips, erasing] = await Promise.all([getRecords(ids), speakersBeingErased()]);
  return new Map(visible(clips, erasing).map((clip) => [clip.id, clip]));
}

/** For each name, its clips. One uploaded or renamed a moment ago may be missing. */
export async function clipsNamed(names: string[]): Promise<VisibleClip[][]> {
  const nameKeys = names.map(nameKeyOf);
  const ids = await pMap(nameKeys, idsNamed, { concurrency: CONCURRENT_LOOKUPS });
  const clips = await readClips(ids.flat());
  return nameKeys.map((nameKey, index) =>
    ids[index]
      .flatMap((id) => clips.get(id) ?? [])
      .filter((clip) => nameKeyOf(clip.name ?? '') === nameKey),
  );
}

async function idsNamed(nameKey: string): Promise<string[]> {
  // DynamoDB refuses an empty or overlong key, and no clip has such a name.
  if (nameKey === '' || Buffer.byteLength(nameKey) > 2048) return [];
  const entries = await queryItems<{ id: string }>('clips', {
    IndexName: 'byName',
    KeyConditionExpression: 'nameKey = :nameKey',
    ExpressionAttributeValues: { ':nameKey': nameKey },
  });
  return entries.map(({ id }) => id);
}
