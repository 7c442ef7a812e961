import type { ModelKind } from '../../shared/models/learner.ts';
import { DEFAULT_FOLDS, speakerCount } from '../../shared/models/validation.ts';
import { TRAIT_ITEMS, traitScores } from '../../shared/ratings/bfi.ts';
import { type Answers, type Rating, TRAITS } from '../../shared/ratings/rating.ts';
import type { RatedVoice } from './collect.ts';

/** Two to a fold. With fewer, hardly any candidate could be told from chance. */
export const FEWEST_SPEAKERS = 2 * DEFAULT_FOLDS;

interface Scale {
  columns: (keyof Answers)[];
  isRated(rating: Rating): boolean;
}

function scaleOf(...columns: (keyof Answers)[]): Scale {
  return { columns, isRated: (rating) => rating[columns[0]] !== undefined };
}

const SCALES: Record<ModelKind, Scale[]> = {
  traits: TRAITS.map((trait) => ({
    columns: [trait, ...TRAIT_ITEMS[trait]],
    isRated: (rating) => trait in traitScores(rating),
  })),
  friendliness: [
    scaleOf('friendliness'),
    scaleOf('emotion', 'second_emotion'),
    scaleOf('softness'),
  ],
};

/**
 * Keeps of each rating only what one kind of model reads, on the scales that enough speakers were
 * rated on. A few answers on a scale would otherwise replace its present model with a guess.
 *
 * @returns The voices that still have a rating, and the speakers of the best-covered scale.
 */
export function wellCovered(
  kind: ModelKind,
  all: RatedVoice[],
): { voices: RatedVoice[]; speakers: number } {
  const counts = SCALES[kind].map(({ isRated }) =>
    speakerCount(all.filter(({ ratings }) => ratings.some(isRated))),
  );
  const columns = SCALES[kind].flatMap((scale, i) =>
    counts[i] >= FEWEST_SPEAKERS ? scale.columns : [],
  );
  const narrowed = (rating: Rating): Rating[] => {
    const answered = columns.filter((column) => rating[column] !== undefined);
    const answers = Object.fromEntries(answered.map((column) => [column, rating[column]]));
    return answered.length > 0 ? [{ rater: rating.rater, ...answers }] : [];
  };
  const voices = all.map((voice) => ({ ...voice, ratings: voice.ratings.flatMap(narrowed) }));
  return {
    voices: voices.filter(({ ratings }) => ratings.length > 0),
    speakers: Math.max(...counts),
  };
}
