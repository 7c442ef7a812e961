import { LIMITS } from '../../functions/contract/client.ts';
import type { Scale } from '../scores/words.ts';
import { client } from '../service/session.ts';
import { type Subject, speakerSubject, subjectsOf } from './subjects.ts';

export type Field = 'speakers' | 'clips';

export interface Ranking {
  rows: (Subject & { score: number })[];
  skipped: number;
  /** Whether there are more subjects than one ranking takes. */
  isCut: boolean;
  model: string;
}

async function* subjectsIn(field: Field, signal: AbortSignal): AsyncGenerator<Subject> {
  const limit = 500;
  if (field === 'speakers') {
    const speakers = client.items('listSpeakers', { query: { limit }, signal });
    for await (const { id } of speakers) yield speakerSubject(id);
  } else {
    const clips = client.items('listClips', { query: { limit, status: 'ready' }, signal });
    for await (const clip of clips) yield* subjectsOf(clip);
  }
}

export async function readRanking(field: Field, by: Scale, signal: AbortSignal): Promise<Ranking> {
  const subjects = new Map<string, Subject>();
  let isCut = false;
  for await (const subject of subjectsIn(field, signal)) {
    isCut = subjects.size === LIMITS.rankingSubjects;
    if (isCut) break;
    subjects.set(subject.value, subject);
  }
  const body = { by, subjects: [...subjects.keys()] };
  const { items, skipped, models } = await client.rank({ body, signal });
  return {
    rows: items.map(({ subject, score }) => ({ ...(subjects.get(subject) as Subject), score })),
    skipped: skipped.length,
    isCut,
    model: by === 'friendliness' ? models.friendliness : models.traits,
  };
}
