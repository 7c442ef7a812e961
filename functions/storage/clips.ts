import { type Clip, namedSpeakers } from './clip.ts';
import { type ClipItem, fromClipItem, getRecord, getRecords, nameKeyOf } from './clip-records.ts';
import { queryItems, scanPages } from './items.ts';
import { speakersBeingErased } from './speakers.ts';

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

/** Every clip, in no order, a page at a time. */
export async function* scanClips(): AsyncGenerator<VisibleClip[]> {
  for await (const items of scanPages<ClipItem>('clips')) {
    yield visible(items.map(fromClipItem), await speakersBeingErased());
  }
}

/** The clips of exactly this name. One uploaded or renamed a moment ago may be missing. */
export async function clipsNamed(name: string): Promise<VisibleClip[]> {
  const nameKey = nameKeyOf(name);
  // DynamoDB refuses an empty or overlong key, and no clip has such a name.
  if (nameKey === '' || Buffer.byteLength(nameKey) > 2048) return [];
  const entries = await queryItems<{ id: string }>('clips', {
    IndexName: 'byName',
    KeyConditionExpression: 'nameKey = :nameKey',
    ExpressionAttributeValues: { ':nameKey': nameKey },
  });
  const clips = await readClips(entries.map(({ id }) => id));
  return [...clips.values()].filter((clip) => nameKeyOf(clip.name ?? '') === nameKey);
}
