import { dot } from '../../learning/matrix.ts';
import { fitScaling, type Scaling } from '../../learning/scaling.ts';
import type { Trait } from '../../ratings/rating.ts';
import { mean, sum } from '../../statistics.ts';
import type { Example, FitOptions } from '../learner.ts';
import { blend, type Ingredient } from './blend.ts';
import { fitFamiliar, openScores } from './familiar.ts';
import { type Choice, chooseByInnerFolds } from './inner-folds.ts';
import { leverageOf, pooledScores } from './inputs.ts';
import type { TraitLine, TraitsModel, TraitsPart } from './model.ts';
import { type Case, TRAITS_RECIPES } from './recipes.ts';
import { normalScores } from './scale.ts';
import { sexContrast, withinListenersGap } from './sex-gap.ts';

/** Priors on the weights of a trait's own line, of another trait's, and of an earlier model's. */
const OWN = { expected: 1, spread: 0.5 };
const OTHER = { expected: 0, spread: 0.15 };
const EARLIER = { expected: 0.7, spread: 0.5 };
/** The noise starts at 1, all of the variance, with the weight of this many speakers. */
const DOUBT_SPEAKERS = 4;

/** Traits that were rated on the same voices, of two speakers or more. */
export interface RatedAlike {
  traits: Trait[];
  examples: Example[];
  /** Per trait, each example's mean rating. */
  scores: number[][];
}

export function fitPart(
  { traits, examples, scores }: RatedAlike,
  { recipe, seed, prior }: FitOptions<TraitsModel>,
): TraitsPart {
  const { group, candidatesFor } = TRAITS_RECIPES[recipe];
  const isPlain = recipe === 'paper';
  const scaling = fitScaling(
    examples.flatMap(({ summary }) => summary.windows.map(({ values }) => values[group])),
  );
  const observed = scores.map(normalScores);
  const version = examples[0].summary.versions[group];
  const usable = !isPlain && prior?.features[group] === version ? prior : undefined;
  const earlier = traits.map((trait) => usable && rescaledLine(usable, trait, group, scaling));

  const cases = examples.map(({ summary, copies = [] }, i): Case => {
    const row = pooledScores(summary.windows, group, scaling);
    const shifts = copies.map(({ windows }) =>
      pooledScores(windows, group, scaling).map((score, feature) => score - row[feature]),
    );
    const echoes = usable ? earlier.map((line) => (line ? dot(line, row) : 0)) : [];
    return { row, shifts, targets: [...observed.map((target) => target[i]), ...echoes] };
  });
  const rows = cases.map(({ row }) => row);
  const speakers = examples.map(({ speaker }) => speaker);
  const choice = chooseByInnerFolds(cases, speakers, candidatesFor, {
    judged: traits.length,
    seed,
  });
  const { precision, heldOutPrecision } = choice;
  const leverages = rows.map((row, i) => leverageOf(heldOutPrecision[i], row));
  const speakerCount = new Set(speakers).size;
  const contrast = isPlain ? null : sexContrast(examples);

  const lines = traits.map((trait, t): [Trait, TraitLine] => {
    const others = isPlain ? [] : [...traits.keys()].filter((other) => other !== t);
    const ingredients = [fitted(choice, t, OWN), ...others.map((k) => fitted(choice, k, OTHER))];
    if (earlier[t])
      ingredients.push(unlearned(earlier[t], fitted(choice, traits.length + t, EARLIER), rows));
    const blended = blend(ingredients, observed[t], speakerCount);
    const coefficients = contrast
      ? withinListenersGap(blended.coefficients, {
          rows,
          observed: observed[t],
          contrast,
          precision,
        })
      : blended.coefficients;
    const noise = mean(blended.errors.map((error, i) => error ** 2 / (1 + leverages[i])));
    return [
      trait,
      {
        intercept: -sum(rows.map((row) => dot(coefficients, row))) / rows.length,
        coefficients: Array.from(coefficients),
        noise: (speakerCount * noise + DOUBT_SPEAKERS) / (speakerCount + DOUBT_SPEAKERS),
        reliability: 'low',
      },
    ];
  });

  const windows = examples.map(({ summary }) => summary.windows[0]);
  const distances = windows.map((window, i) =>
    leverageOf(heldOutPrecision[i], openScores(window, group, scaling)),
  );
  return {
    group,
    scaling,
    precision: Array.from(precision),
    familiar: fitFamiliar(windows, distances, { group, scaling }),
    lines: Object.fromEntries(lines),
  };
}

type WeightPrior = Pick<Ingredient, 'expected' | 'spread'>;

function fitted(choice: Choice, target: number, weight: WeightPrior): Ingredient {
  return { coefficients: choice.coefficients[target], heldOut: choice.heldOut[target], ...weight };
}

/**
 * The part of an earlier model's line that this corpus is too small to learn: the line, less what
 * ridge regression recovers of it. Adding all of it is the same as shrinking toward that line.
 */
function unlearned(line: number[], recovered: Ingredient, rows: Float64Array[]): Ingredient {
  return {
    ...recovered,
    coefficients: line.map((value, feature) => value - recovered.coefficients[feature]),
    heldOut: recovered.heldOut.map((value, i) => dot(line, rows[i]) - value),
  };
}

/** Another model's coefficients for a trait, over this corpus's standard scores. */
function rescaledLine(
  { parameters }: TraitsModel,
  trait: Trait,
  group: string,
  { scales }: Scaling,
): number[] | undefined {
  const part = parameters.parts.find((one) => one.group === group && one.lines[trait]);
  return part?.lines[trait]?.coefficients.map((value, feature) => {
    const theirs = part.scaling.scales[feature];
    return theirs > 0 ? (value * scales[feature]) / theirs : 0;
  });
}
