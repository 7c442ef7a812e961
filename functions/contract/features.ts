import * as z from 'zod';
import { spanSchema, warningSchema } from './analysis.ts';

export const featuresSchema = z.object({
  durationSeconds: z.number(),
  voices: z.array(
    z.object({
      voice: z.int(),
      channel: z.int(),
      speechSeconds: z.number(),
      features: z.record(z.string(), z.number().nullable()),
      warnings: z.array(warningSchema),
    }),
  ),
});
export type ClipFeatures = z.infer<typeof featuresSchema>;

export const tracksSchema = z
  .object({
    startSeconds: z.number().describe('Point i is centred at `startSeconds + i * stepSeconds`.'),
    stepSeconds: z.number().describe('10 ms for a minute of audio, and longer beyond it.'),
    channels: z.array(
      z.object({
        pitchHz: z.array(z.number().nullable()).describe('Null where unvoiced.'),
        intensityDb: z.array(z.number()).describe('The highest level in the step, in dBFS.'),
        syllables: z.array(spanSchema).nullable().describe('Null beyond ten minutes of audio.'),
      }),
    ),
  })
  .meta({ id: 'Tracks', description: 'For drawing: at most 6,000 points on each channel.' });
export type ClipTracks = z.infer<typeof tracksSchema>;
