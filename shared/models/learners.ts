import { friendlinessLearner } from './friendliness/learner.ts';
import type { FriendlinessReport } from './friendliness/report.ts';
import type { Learner, ModelKind } from './learner.ts';
import type { Models } from './model.ts';
import { traitsLearner } from './traits/learner.ts';
import type { TraitsReport } from './traits/report.ts';

/** What either kind says of a clip that it was not fitted on. Each kind keeps more beside this. */
export interface HeldOut {
  clip: string;
  voice: number;
  speaker: string;
  observed: Record<string, number>;
  predicted: Record<string, number>;
}

export interface Reports {
  traits: TraitsReport;
  friendliness: FriendlinessReport;
}

export type LearnerOf<Kind extends ModelKind> = Learner<
  Models[Kind],
  { model: Models[Kind] },
  HeldOut,
  Reports[Kind]
>;

export const LEARNERS: { [Kind in ModelKind]: LearnerOf<Kind> } = {
  traits: traitsLearner,
  friendliness: friendlinessLearner,
};
