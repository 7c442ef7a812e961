import { assignFolds } from '../../learning/folds.ts';
import { dot } from '../../learning/matrix.ts';
import { correlation, sum } from '../../statistics.ts';
import type { Candidate, Case } from './recipes.ts';

const INNER_FOLDS = 5;

/** The candidate that did best on speakers held out of the training clips, and how it did. */
export interface Choice extends Candidate {
  /** Per target and case, the prediction made without the case's speaker. */
  heldOut: Float64Array[];
  /** Per case, the precision of that fit. */
  heldOutPrecision: Float64Array[];
}

/** Only the first `judged` targets count in the choice. Needs two speakers or more. */
export function chooseByInnerFolds(
  cases: readonly Case[],
  speakers: readonly string[],
  candidatesFor: (cases: readonly Case[]) => Candidate[],
  { judged, seed }: { judged: number; seed: number },
): Choice {
  const foldOf = assignFolds(speakers, INNER_FOLDS, seed);
  const fits = new Map(
    [...new Set(foldOf)].map((fold) => [
      fold,
      candidatesFor(cases.filter((_, i) => foldOf[i] !== fold)),
    ]),
  );
  const observed = Array.from({ length: judged }, (_, t) => cases.map(({ targets }) => targets[t]));

  const choices = candidatesFor(cases).map((candidate, index) => {
    const without = foldOf.map((fold) => (fits.get(fold) as Candidate[])[index]);
    const heldOut = candidate.coefficients.map(
      (_, t) => new Float64Array(cases.map(({ row }, i) => dot(without[i].coefficients[t], row))),
    );
    // Each line's slope is set afterwards, so only how well it follows the scores counts here.
    const merit = sum(observed.map((scores, t) => correlation(scores, heldOut[t]) || 0));
    const heldOutPrecision = without.map(({ precision }) => precision);
    return { ...candidate, heldOut, heldOutPrecision, merit };
  });
  return choices.reduce((best, choice) => (choice.merit >= best.merit ? choice : best));
}
