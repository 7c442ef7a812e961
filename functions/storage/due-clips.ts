import type { Clip } from './clip.ts';
import { type ClipItem, EVERY_CLIP, fromClipItem, getRecords } from './clip-records.ts';
import { queryPages, scanPages } from './items.ts';

const PAGE = 100;

/** The clips that are due by `now`, longest due first, a page at a time. */
export async function* dueClips(now: Date): AsyncGenerator<Clip[]> {
  const time = now.toISOString();
  const pages = queryPages<{ id: string }>('clips', {
    IndexName: 'byDue',
    KeyConditionExpression: 'pending = :pending AND dueAt <= :time',
    ExpressionAttributeValues: { ':pending': EVERY_CLIP, ':time': time },
    Limit: PAGE,
  });
  for await (const entries of pages) {
    const clips = await getRecords(entries.map(({ id }) => id));
    yield clips.filter(({ dueAt }) => dueAt !== undefined && dueAt <= time);
  }
}

/** Every clip with work left, due or not. A killed local database may have lost index entries. */
export async function* unfinishedClips(): AsyncGenerator<Clip[]> {
  const pages = scanPages<ClipItem>('clips', { FilterExpression: 'attribute_exists(dueAt)' });
  for await (const items of pages) yield items.map(fromClipItem);
}
