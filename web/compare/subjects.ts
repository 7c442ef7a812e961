import type { ListedClip } from '../../functions/contract/client.ts';
import { pathTo } from '../parts/links.ts';
import { clipName, voiceName } from '../scores/words.ts';
import type { Scores } from '../service/answers.ts';
import { client } from '../service/session.ts';

/** A speaker, or one voice of a clip. */
export interface Subject {
  /** As the API names it. */
  value: string;
  label: string;
  path: string;
}

export type ScoredSubject = Subject & { scores: Scores };

export function speakerSubject(id: string): Subject {
  return { value: `speaker:${id}`, label: id, path: pathTo('speakers', id) };
}

export function subjectsOf(clip: ListedClip): ScoredSubject[] {
  return (clip.analysis?.voices ?? []).map((voice, _, all) => ({
    value: `clip:${clip.id}:${voice.voice}`,
    label: all.length > 1 ? `${clipName(clip)} · ${voiceName(voice)}` : clipName(clip),
    path: pathTo('clips', clip.id),
    scores: voice,
  }));
}

export async function readSubject(value: string, signal: AbortSignal): Promise<ScoredSubject> {
  const [kind, ...rest] = value.split(':');
  if (kind === 'speaker') {
    const id = rest.join(':');
    return { ...speakerSubject(id), scores: await client.getSpeaker({ params: { id }, signal }) };
  }
  const clip = await client.getClip({ params: { id: rest[0] }, signal });
  const subject = subjectsOf(clip).find((voice) => voice.value === value);
  if (!subject) throw new Error(`${clipName(clip)} has no such voice.`);
  return subject;
}
