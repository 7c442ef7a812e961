import { deleteItems, putItems } from './batches.ts';
import { type Clip, namedSpeakers, positionOf } from './clip.ts';
import { deleteItem, getItem, type Key, partition, putItem, queryItems } from './items.ts';

/*
 * The speakers table holds three kinds of list, each read consistently: the directory of speakers,
 * the speakers being erased, and for each speaker the links to the clips that they are on.
 */
const DIRECTORY = 'speakers';
const ERASURES = 'erasures';

/** A link is a hint: it counts only while its clip has the same `filing`. */
export interface Link {
  list: string;
  entry: string;
}

export function linkList(speaker: string): string {
  return `clips#${speaker}`;
}

export function linkEntry(clip: Clip): string {
  return `${positionOf(clip)}#${clip.filing}`;
}

export function linkedClipId({ entry }: Link): string {
  return entry.split('#')[1];
}

function linksOf(clip: Clip): Key[] {
  return namedSpeakers(clip).map((speaker) => ({
    list: linkList(speaker),
    entry: linkEntry(clip),
  }));
}

/** Links come before directory entries, which `pruneSpeaker` relies on. */
export async function linkClip(clip: Clip): Promise<void> {
  await putItems('speakers', linksOf(clip));
  const entries = namedSpeakers(clip).map((entry) => ({ list: DIRECTORY, entry }));
  await putItems('speakers', entries);
}

export async function unlinkClip(clip: Clip): Promise<void> {
  await deleteItems('speakers', linksOf(clip));
  await Promise.all(namedSpeakers(clip).map(pruneSpeaker));
}

export function firstLinks(speaker: string, limit: number): Promise<Link[]> {
  return queryItems('speakers', { ...partition('speakers', linkList(speaker)), Limit: limit });
}

/** Takes a speaker with no clips out of the directory, and puts back one who just gained a clip. */
export async function pruneSpeaker(speaker: string): Promise<void> {
  const key = { list: DIRECTORY, entry: speaker };
  if ((await firstLinks(speaker, 1)).length > 0) return;
  await deleteItem('speakers', key);
  if ((await firstLinks(speaker, 1)).length > 0) await putItem('speakers', key);
}

/** Whether the speaker is named on any clip, and is not being erased. */
export async function speakerExists(speaker: string): Promise<boolean> {
  const [links, erasing] = await Promise.all([firstLinks(speaker, 1), isBeingErased(speaker)]);
  return links.length > 0 && !erasing;
}

/** Speakers' ids in the order of their UTF-8 bytes. `next` is where the following page starts. */
export async function listSpeakers(
  limit: number,
  start?: string,
): Promise<{ ids: string[]; next?: string }> {
  const [entries, erasing] = await Promise.all([
    queryItems<Link>('speakers', {
      ...partition('speakers', DIRECTORY),
      ExclusiveStartKey: start === undefined ? undefined : { list: DIRECTORY, entry: start },
      Limit: limit + 1,
    }),
    speakersBeingErased(),
  ]);
  const ids = entries.slice(0, limit).map(({ entry }) => entry);
  return {
    ids: ids.filter((id) => !erasing.has(id)),
    next: entries.length > limit ? ids.at(-1) : undefined,
  };
}

export async function speakersBeingErased(): Promise<Set<string>> {
  const marks = await queryItems<Link>('speakers', partition('speakers', ERASURES));
  return new Set(marks.map(({ entry }) => entry));
}

export async function isBeingErased(speaker: string): Promise<boolean> {
  return (await getItem('speakers', { list: ERASURES, entry: speaker })) !== undefined;
}

/** Hides every clip that the speaker is on, until `unmarkErasure`. */
export async function markErasure(speaker: string): Promise<void> {
  await putItem('speakers', { list: ERASURES, entry: speaker });
}

export async function unmarkErasure(speaker: string): Promise<void> {
  await deleteItem('speakers', { list: ERASURES, entry: speaker });
}
