import { TRAITS, type Trait } from '../../functions/contract/client.ts';
import type { TraitScore, Voice } from '../service/answers.ts';

export const SCALES = [...TRAITS, 'friendliness'] as const;
export type Scale = (typeof SCALES)[number];

/** Each scale's low and high end, in everyday words. */
export const POLES: Record<Scale, [string, string]> = {
  extraversion: ['reserved', 'outgoing'],
  agreeableness: ['critical', 'trusting'],
  conscientiousness: ['easy-going', 'thorough'],
  neuroticism: ['relaxed', 'nervous'],
  openness: ['conventional', 'imaginative'],
  friendliness: ['unfriendly', 'friendly'],
};

/** For the five degrees that the service gives by default. */
export function traitVerdict(trait: Trait, { degree }: TraitScore): string {
  const [low, high] = POLES[trait];
  const words = [
    `much more ${low} than most`,
    `a little more ${low} than most`,
    'about average',
    `a little more ${high} than most`,
    `much more ${high} than most`,
  ];
  return `Heard as ${words[degree - 1]}`;
}

/** Split as the friendliness paper groups its utterances: 1 to 3, 4 to 6, and 7 to 9. */
export function friendlinessVerdict(degree: number): string {
  if (degree < 3.5) return 'Heard as unfriendly';
  return degree < 6.5 ? 'Heard as neither friendly nor unfriendly' : 'Heard as friendly';
}

export function voiceName({ voice, speaker }: Pick<Voice, 'voice' | 'speaker'>): string {
  return speaker ?? `Voice ${voice + 1}`;
}

export function clipName({ id, name }: { id: string; name: string | null }): string {
  return name ?? `Clip ${id.slice(0, 8)}`;
}
