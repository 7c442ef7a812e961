import { type Clip, positionOf } from './clip.ts';
import { EVERY_CLIP, nameKeyOf } from './clip-records.ts';
import { readClips, type VisibleClip } from './clips.ts';
import { queryItems } from './items.ts';
import { type Link, linkEntry, linkedClipId, linkList } from './speakers.ts';

/** A filter that matches little ends its page after this many entries, with a cursor. */
const ENTRIES_PER_PAGE = 2000;
const FILTERED_STEP = 250;

export interface ClipFilter {
  speaker?: string;
  name?: string;
  from?: string;
  to?: string;
  accept?: (clip: Clip) => boolean;
}

export interface ClipPage {
  clips: VisibleClip[];
  /** The position below which the next page starts. */
  next?: string;
}

/** Where a clip may be found. It is stale unless the clip agrees. */
interface Entry {
  id: string;
  position: string;
  isCurrent: (clip: Clip) => boolean;
}

/** Up to `limit` entries with positions from `lowest` to `highest`, highest first. */
async function readEntries(
  { speaker, name }: ClipFilter,
  [lowest, highest]: [string, string],
  limit: number,
): Promise<Entry[]> {
  const query = (partition: string, sort: string, value: string) => ({
    KeyConditionExpression: '#partition = :value AND #sort BETWEEN :lowest AND :highest',
    ExpressionAttributeNames: { '#partition': partition, '#sort': sort },
    ExpressionAttributeValues: { ':value': value, ':lowest': lowest, ':highest': highest },
    ScanIndexForward: false,
    Limit: limit,
  });
  if (speaker !== undefined) {
    const links = await queryItems<Link>('speakers', query('list', 'entry', linkList(speaker)));
    return links.map((link) => ({
      id: linkedClipId(link),
      position: link.entry,
      isCurrent: (clip) => linkEntry(clip) === link.entry,
    }));
  }
  const entries = await queryItems<{ id: string; position: string }>(
    'clips',
    name === undefined
      ? { IndexName: 'byTime', ...query('listed', 'position', EVERY_CLIP) }
      : { IndexName: 'byName', ...query('nameKey', 'position', nameKeyOf(name)) },
  );
  return entries.map((entry) => ({
    ...entry,
    isCurrent: (clip) => positionOf(clip) === entry.position,
  }));
}

function matches(clip: Clip, { name, accept }: ClipFilter): boolean {
  if (name !== undefined && nameKeyOf(clip.name ?? '') !== nameKeyOf(name)) return false;
  return accept?.(clip) ?? true;
}

/** Clips by `recordedAt`, newest first, below the position `start`. It reads no table whole. */
export async function listClips(
  filter: ClipFilter,
  limit: number,
  start?: string,
): Promise<ClipPage> {
  const lowest = filter.from ?? '0';
  // A tilde sorts after every character of a position.
  const highest = `${filter.to ?? ''}~`;
  let below = start !== undefined && start < highest ? start : highest;
  const clips: VisibleClip[] = [];
  // One more than fits tells whether this page is the last, and one is the entry at `below`.
  for (let read = 0, step = limit + 2; lowest <= below; step = Math.max(step, FILTERED_STEP)) {
    if (read >= ENTRIES_PER_PAGE) return { clips, next: below };
    const entries = await readEntries(filter, [lowest, below], step);
    const found = await readClips(entries.map(({ id }) => id));
    for (const { id, position, isCurrent } of entries) {
      const clip = found.get(id);
      if (position >= below || !clip || !isCurrent(clip) || !matches(clip, filter)) continue;
      if (clips.length === limit) return { clips, next: positionOf(clips[limit - 1]) };
      clips.push(clip);
    }
    if (entries.length < step) break;
    below = entries[step - 1].position;
    read += step;
  }
  return { clips };
}
