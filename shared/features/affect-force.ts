import { type AffectBasis, shapeWords } from './affect-basis.ts';
import { movesOf, riseAndFall, shapeOf } from './affect-contour.ts';
import type { FeatureDeclaration } from './group.ts';

export function forceOf({ envelope }: AffectBasis) {
  return {
    swell: shapeOf(envelope),
    attacks: [3, 8].map((lag) => riseAndFall(movesOf(envelope, lag)).rise),
  };
}

type Declaration = FeatureDeclaration<ReturnType<typeof forceOf>>;

export const FORCE_FEATURES: Declaration[] = [
  ...shapeWords('loudness').map(
    (words, i): Declaration => ({
      ...words,
      name: `force${words.name}`,
      unit: 'dB',
      description: `Cosine component ${i + 1} of level over the utterance.`,
      compute: ({ swell }) => swell[i],
    }),
  ),
];
