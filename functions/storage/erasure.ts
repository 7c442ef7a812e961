import pMap from 'p-map';
import { eraseAudio } from './audio.ts';
import { deleteItems } from './batches.ts';
import { after, type Clip, isClaimed, namedSpeakers } from './clip.ts';
import { changeRecord, deleteRecord, getRecords } from './clip-records.ts';
import { pruneFeatures } from './features.ts';
import { eraseClipRatings } from './ratings.ts';
import { firstLinks, linkedClipId, pruneSpeaker, unlinkClip, unmarkErasure } from './speakers.ts';

const RESUME_SECONDS = 60;
const CLIPS_AT_ONCE = 16;
const LINKS_PER_ROUND = 64;

/** Keeps only what erasing needs. */
function marked(clip: Clip, now: Date): Clip {
  return {
    ...clip,
    status: 'erasing',
    name: null,
    metadata: {},
    reading: { maxSeconds: 0 },
    audio: undefined,
    extraction: undefined,
    dueAt: isClaimed(clip, now) ? clip.claim?.until : after(now, RESUME_SECONDS),
  };
}

/** Hides a clip, then erases all that belongs to it. If that is cut off, the sweep resumes it. */
export async function eraseClip(seen: Clip, now: Date): Promise<void> {
  const clip = await changeRecord(seen, (current) => marked(current, now));
  if (!clip) return;
  await Promise.all([eraseAudio(clip.audioKey), pruneFeatures(clip.id), eraseClipRatings(clip.id)]);
  await unlinkClip(clip);
  // An extractor at work may write more and then die, so the mark outlasts its claim.
  if (!isClaimed(clip, now)) await deleteRecord(clip);
}

/**
 * Erases the clips of a speaker who is marked for it, in rounds, until none is left or `deadline`
 * (epoch milliseconds) has passed. Says whether it finished.
 */
export async function eraseSpeaker(speaker: string, now: Date, deadline: number): Promise<boolean> {
  for (let links = await firstLinks(speaker, LINKS_PER_ROUND); links.length > 0; ) {
    const clips = await getRecords(links.map(linkedClipId));
    const theirs = clips.filter((clip) => namedSpeakers(clip).includes(speaker));
    await pMap(theirs, (clip) => eraseClip(clip, now), { concurrency: CLIPS_AT_ONCE });
    // What is left of these is stale.
    await deleteItems(
      'speakers',
      links.map(({ list, entry }) => ({ list, entry })),
    );
    links = await firstLinks(speaker, LINKS_PER_ROUND);
    if (links.length > 0 && Date.now() > deadline) return false;
  }
  await pruneSpeaker(speaker);
  await unmarkErasure(speaker);
  return true;
}
