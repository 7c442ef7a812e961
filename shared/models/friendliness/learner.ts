import type { Learner } from '../learner.ts';
import { type FriendlinessFit, fitFriendliness } from './fit.ts';
import { hearPieces } from './hear.ts';
import { type FriendlinessHeldOut, holdOut } from './held-out.ts';
import { AFFECT_GROUP, groupsRead } from './inputs.ts';
import type { FriendlinessModel } from './model.ts';
import { type FriendlinessReport, friendlinessReport } from './report.ts';
import { observedOf } from './targets.ts';
import { fitUncertainty, judged } from './uncertainty.ts';

export const friendlinessLearner: Learner<
  FriendlinessModel,
  FriendlinessFit,
  FriendlinessHeldOut,
  FriendlinessReport
> = {
  // Either recipe needs `affect`, for whatever stands in for a target that was not rated.
  featureGroups: (recipe) => [...(recipe === 'paper' ? groupsRead('tree') : []), AFFECT_GROUP],
  observed: (example) => observedOf(example),
  predicted: (model, { summary }) => hearPieces(model.parameters, summary.utterances),
  trainFold: fitFriendliness,
  testFold: holdOut,
  report: (folds, { seed }) => friendlinessReport(folds, seed),

  trainFinal(examples, folds, options) {
    const { model, learned } = fitFriendliness(examples, options);
    const target = model.parameters.friendliness ? 'friendliness' : 'emotion';
    if (!learned.includes(target)) return model;
    const uncertainty = fitUncertainty(judged(folds.flat(), target), options.seed);
    return { ...model, parameters: { ...model.parameters, uncertainty } };
  },
};
