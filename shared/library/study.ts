import { createHash } from 'node:crypto';
import { type LeftOut, type LoadOptions, loadExamples } from '../corpus/examples.ts';
import { readCorpus } from '../corpus/read.ts';
import { DemeanorError } from '../errors.ts';
import { withCard } from '../models/card.ts';
import {
  type Example,
  type FitOptions,
  MODEL_KINDS,
  type ModelKind,
  RECIPES,
  type Recipe,
} from '../models/learner.ts';
import { type HeldOut, LEARNERS, type Reports } from '../models/learners.ts';
import { isOutdated, type Model, type Models } from '../models/model.ts';
import { STARTER_MODELS } from '../models/starter/index.ts';
import {
  crossValidate,
  DEFAULT_FOLDS,
  DEFAULT_SEED,
  type FoldOptions,
  ratedExamples,
  speakerCount,
  type Validation,
} from '../models/validation.ts';
import { type Agreement, raterAgreement } from '../ratings/agreement.ts';
import { traitScores } from '../ratings/bfi.ts';
import type { Rating } from '../ratings/rating.ts';
import { checkRanges } from './options.ts';

/** With fewer, a fold would be fitted on one speaker or none. */
const FEWEST_SPEAKERS = 3;

export interface EvaluateOptions
  extends Partial<FoldOptions>,
    Pick<FitOptions<unknown>, 'alpha' | 'surrogateWeight'>,
    Pick<LoadOptions, 'augment' | 'measure' | 'concurrency'> {
  recipe?: Recipe;
  /** Leans a small corpus on the starter models. Not for speakers whom those were fitted on. */
  leanOnStarter?: boolean;
  onProgress?: (stage: string, done: number, total: number) => void;
}

export interface TrainOptions extends EvaluateOptions {
  /** Follows the kind in each model's id. Without it the id comes from the parameters. */
  name?: string;
  /** The data's source and terms, for the model card. */
  source?: string;
}

export interface Prediction extends HeldOut {
  kind: ModelKind;
  fold: number;
}

export interface Evaluation extends FoldOptions {
  recipe: Recipe;
  clips: number;
  speakers: number;
  traits: Reports['traits'] | null;
  friendliness: Reports['friendliness'] | null;
  agreement: Agreement;
  leftOut: LeftOut[];
  notes: string[];
  /** What was predicted for each clip while its speaker was held out. */
  predictions: Prediction[];
}

export interface Training {
  models: Model[];
  evaluation: Evaluation;
}

interface Study<Kind extends ModelKind = ModelKind> extends Validation<Kind> {
  kind: Kind;
  examples: Example[];
  options: FitOptions<Models[Kind]>;
}

/** Cross-validates a recipe on a corpus's folder, in folds that share no speaker. */
export async function evaluate(corpus: string, options: EvaluateOptions = {}): Promise<Evaluation> {
  return (await validate(corpus, options)).evaluation;
}

/** Cross-validates, then fits a model of each kind that the corpus's ratings cover. */
export async function train(corpus: string, options: TrainOptions = {}): Promise<Training> {
  if (options.name !== undefined && !/^[\w.-]{1,100}$/.test(options.name)) {
    throw new DemeanorError(
      'invalid_request',
      'name must be 1 to 100 letters, digits, "_", "." or "-".',
    );
  }
  const { studies, evaluation } = await validate(corpus, options);
  const { seed, folds } = evaluation;
  const about = { source: options.source, seed, folds, augmented: options.augment ?? false };
  return { models: studies.map((study) => fitFinal(study, about, options.name)), evaluation };
}

function fitFinal<Kind extends ModelKind>(
  { kind, examples, folds, report, options }: Study<Kind>,
  about: Record<string, unknown>,
  name?: string,
): Model {
  const model = LEARNERS[kind].trainFinal(examples, folds, options);
  const digest = createHash('sha256').update(JSON.stringify(model.parameters)).digest('hex');
  return withCard(
    { ...model, id: `${kind}-${name ?? digest.slice(0, 10)}` },
    examples,
    report,
    about,
  );
}

async function validate(
  folder: string,
  options: EvaluateOptions,
): Promise<{ studies: Study[]; evaluation: Evaluation }> {
  checkRanges(options);
  const { recipe = 'default', seed = DEFAULT_SEED, onProgress } = options;
  if (!RECIPES.includes(recipe)) {
    throw new DemeanorError('invalid_request', `recipe must be ${RECIPES.join(' or ')}.`);
  }
  const corpus = await readCorpus(folder);
  const kinds = MODEL_KINDS.filter((kind) => corpus.ratings.some(TEACHES[kind]));
  if (kinds.length === 0) {
    throw new DemeanorError(
      'invalid_request',
      `${folder} has no ratings.csv with traits, friendliness or emotions in it.`,
    );
  }
  const { examples, leftOut } = await loadExamples(corpus, {
    ...options,
    groups: kinds.flatMap((kind) => LEARNERS[kind].featureGroups(recipe)),
    onProgress: (done, total) => onProgress?.('Measuring', done, total),
  });
  const rated = kinds.map((kind) => ({ kind, examples: ratedExamples(kind, examples) }));
  const usable = rated.filter(({ examples }) => speakerCount(examples) >= FEWEST_SPEAKERS);
  const shortages = rated
    .filter((kind) => !usable.includes(kind))
    .map(
      ({ kind, examples }) =>
        `The ratings of ${kind} cover ${speakerCount(examples)} usable speakers, and ${FEWEST_SPEAKERS} are needed.`,
    );
  if (usable.length === 0) {
    const causes = leftOut
      .slice(0, 3)
      .map(({ clip, message }) => `${clip} was left out: ${message}`);
    throw new DemeanorError('invalid_request', [...shortages, ...causes].join('\n'));
  }
  const folds = Math.min(
    options.folds ?? DEFAULT_FOLDS,
    ...usable.map((kind) => speakerCount(kind.examples)),
  );
  const studies = usable.map(({ kind, examples }) =>
    study(kind, examples, { ...options, recipe, seed, folds }),
  );
  const used = [...new Set(studies.flatMap(({ examples }) => examples))];
  const reports = Object.fromEntries(
    studies.map(({ kind, report }) => [kind, report]),
  ) as Partial<Reports>;
  const evaluation: Evaluation = {
    recipe,
    clips: used.length,
    speakers: speakerCount(used),
    seed,
    folds,
    traits: reports.traits ?? null,
    friendliness: reports.friendliness ?? null,
    agreement: raterAgreement(used),
    leftOut,
    notes: [...corpus.notes, ...shortages],
    predictions: studies.flatMap(predictionsOf),
  };
  return { studies, evaluation };
}

const TEACHES: Record<ModelKind, (rating: Rating) => boolean> = {
  traits: (rating) => Object.keys(traitScores(rating)).length > 0,
  friendliness: (rating) => (rating.friendliness ?? rating.emotion) !== undefined,
};

function study<Kind extends ModelKind>(
  kind: Kind,
  examples: Example[],
  given: EvaluateOptions & FoldOptions & { recipe: Recipe },
): Study<Kind> {
  const { recipe, seed, folds, alpha, surrogateWeight } = given;
  // The starters are outdated only while they are themselves being fitted again.
  const fallback = isOutdated(STARTER_MODELS[kind]) ? undefined : STARTER_MODELS[kind];
  const prior = given.leanOnStarter ? fallback : undefined;
  const options = { recipe, seed, folds, alpha, surrogateWeight, fallback, prior };
  const onFold = (done: number): void => given.onProgress?.(`Validating ${kind}`, done, folds);
  return { kind, examples, options, ...crossValidate(kind, examples, options, onFold) };
}

function predictionsOf({ kind, folds }: Study): Prediction[] {
  return folds.flatMap((heldOut, fold) =>
    heldOut.map(({ clip, voice, speaker, observed, predicted }) => ({
      kind,
      fold,
      clip,
      voice,
      speaker,
      observed,
      predicted,
    })),
  );
}
