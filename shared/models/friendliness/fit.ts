import { DemeanorError } from '../../errors.ts';
import type { FeatureVersions } from '../../features/recording.ts';
import type { Example, FitOptions } from '../learner.ts';
import { fitEmotionNetwork } from './fit-network.ts';
import { fitScaleRegression } from './fit-regression.ts';
import { fitPaperTree } from './fit-tree.ts';
import { hearPiece } from './hear.ts';
import { AFFECT_GROUP, groupsRead } from './inputs.ts';
import type { FriendlinessModel, PaperTree, Predictors } from './model.ts';
import {
  learnedTargets,
  observedOf,
  type Rated,
  TARGETS,
  type Target,
  valuesFor,
} from './targets.ts';
import { UNMEASURED } from './uncertainty.ts';

export interface FriendlinessFit {
  model: FriendlinessModel;
  /** What the ratings taught. The rest of the model is the fallback's. */
  learned: Target[];
  /** Per tree that was grown, the importance of its features. */
  importance: Partial<Record<Target, number[]>>;
  alpha?: number;
}

/** Learns each target that the ratings cover, and takes the others from `fallback`. */
export function fitFriendliness(
  examples: readonly Example[],
  options: FitOptions<FriendlinessModel>,
): FriendlinessFit {
  const { recipe, seed, alpha, fallback } = options;
  const observed = examples.map((example) => observedOf(example, alpha));
  const learned = learnedTargets(observed);
  const ratedOn = (target: Target): Rated[] =>
    examples.flatMap((example, i) => {
      const values = valuesFor(target, observed[i]);
      return values ? [{ example, values }] : [];
    });

  const importance: FriendlinessFit['importance'] = {};
  const growTree = (target: Target): PaperTree => {
    const grown = fitPaperTree(target, ratedOn(target), options);
    importance[target] = grown.importance;
    return grown.tree;
  };
  const learnEmotion = (): Predictors['emotion'] => {
    if (recipe === 'paper') return growTree('emotion');
    const prior = options.prior?.parameters.emotion;
    return fitEmotionNetwork(
      ratedOn('emotion'),
      seed,
      prior?.form === 'network' ? prior : undefined,
    );
  };
  const scaleAfter = (
    scale: 'softness' | 'friendliness',
    known: Predictors,
  ): Predictors['softness'] => {
    if (!learned.includes(scale)) return fallback?.parameters[scale] ?? null;
    if (recipe === 'paper') return growTree(scale);
    return fitScaleRegression(ratedOn(scale), (piece) => hearPiece(known, piece)[scale], seed);
  };

  const emotion = learned.includes('emotion') ? learnEmotion() : fallback?.parameters.emotion;
  if (!emotion) {
    throw new DemeanorError(
      'invalid_request',
      'Too few voices have emotion votes, and no model was given to take the emotion shares from.',
    );
  }
  const predictors: Predictors = { emotion, softness: null, friendliness: null };
  predictors.softness = scaleAfter('softness', predictors);
  predictors.friendliness = scaleAfter('friendliness', predictors);

  const measured = examples[0].summary.versions;
  const features: FeatureVersions = { [AFFECT_GROUP]: measured[AFFECT_GROUP] };
  for (const target of TARGETS) {
    const predictor = predictors[target];
    const versions = learned.includes(target) ? measured : fallback?.features;
    for (const group of predictor ? groupsRead(predictor.form) : [])
      features[group] = versions?.[group] as number;
  }
  const parameters = { ...predictors, uncertainty: fallback?.parameters.uncertainty ?? UNMEASURED };
  const model: FriendlinessModel = {
    kind: 'friendliness',
    id: `friendliness-${recipe}`,
    recipe,
    features,
    parameters,
  };
  return { model, learned, importance, alpha };
}
