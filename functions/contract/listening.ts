import * as z from 'zod';
import { integerField } from './fields.ts';
import type { Routes } from './route.ts';

/** Listeners do one at a time, so that one judgement does not colour the next. */
export const LISTENING_TASKS = ['personality', 'friendliness', 'softness', 'emotion'] as const;
export type ListeningTask = (typeof LISTENING_TASKS)[number];

const offerSchema = z
  .object({
    clip: z.string().describe('The id to rate it under.'),
    durationSeconds: z.number(),
    audio: z.object({ url: z.string(), expiresAt: z.string() }),
  })
  .meta({ id: 'ListeningOffer' });
export type ListeningOffer = z.infer<typeof offerSchema>;

export const listeningRoutes = {
  nextToRate: {
    method: 'GET',
    path: '/v1/listening',
    tag: 'Ratings',
    summary: "Get this key's next clips for one task of the listening test",
    description:
      "The least-rated clips that this key's name has not rated on the task, in an order of its own. Answers go to `POST /v1/ratings`. No items means that the task is done.",
    roles: ['admin', 'rater'],
    query: z.object({ task: z.enum(LISTENING_TASKS), limit: integerField(1, 20).default(5) }),
    status: 200,
    response: z.object({ rater: z.string(), items: z.array(offerSchema) }),
  },
} as const satisfies Routes;
