import type { Output } from '../../functions/contract/client.ts';

export type Analysis = Omit<Output<'analyze'>, 'tracks' | 'voices'> & { voices: Voice[] };
export type Voice = Output<'analyze'>['voices'][number] & { speaker?: string | null };
export type Moment = Voice['moments']['mostFriendly'];
export type Friendliness = Voice['friendliness'];
export type TraitScore = NonNullable<Voice['traits']>['openness'];

/** What a voice and a speaker's profile have in common. */
export type Scores = Pick<Output<'getSpeaker'>, 'traits' | 'friendliness' | 'warnings'>;
