import * as z from 'zod';

/** The parts of reports and model cards that are shown. The API leaves both open, as they grow. */
const share = z.number().nullable();
const interval = z.tuple([z.number(), z.number()]).nullable();

export const traitFigures = z.record(
  z.string(),
  z.object({
    clips: z.number(),
    reliability: z.string(),
    coverage: share,
    pairwise: z.array(
      z.object({ degrees: z.number(), rejection: z.number(), accuracy: share, interval }),
    ),
  }),
);
export type TraitFigures = z.infer<typeof traitFigures>;

export const friendlinessFigures = z.object({
  target: z.string(),
  accuracy: share,
  baseline: share,
  pairwiseAccuracy: share,
  importance: z.array(z.object({ feature: z.string(), score: z.number() })),
});
export type FriendlinessFigures = z.infer<typeof friendlinessFigures>;

export const agreementFigures = z.record(z.string(), share);

export const corpusFigures = z.object({
  clips: z.number(),
  speakers: z.number(),
  leftOut: z.record(z.string(), z.number()).optional(),
  agreement: z.object({ alpha: agreementFigures }).optional(),
});
