import * as z from 'zod';
import { DemeanorError } from '../errors.ts';
import { friendlinessParametersSchema } from './friendliness/schema.ts';
import { RECIPES } from './learner.ts';
import type { Model } from './model.ts';
import { readsItsFeatures, traitsParametersSchema } from './traits/schema.ts';

export const MODEL_FILE_FORMAT = 1;

const common = {
  id: z.string().regex(/^\w[\w.-]{0,127}$/, 'must be 1 to 128 letters, digits, "_", "." or "-"'),
  recipe: z.enum(RECIPES),
  features: z.record(z.string(), z.int().positive()),
  card: z.record(z.string(), z.unknown()).optional(),
};

const modelFileSchema = z.object({
  format: z.literal(MODEL_FILE_FORMAT, `this release reads format ${MODEL_FILE_FORMAT}`),
  models: z
    .array(
      z.discriminatedUnion('kind', [
        z
          .object({ kind: z.literal('traits'), ...common, parameters: traitsParametersSchema })
          .refine(readsItsFeatures, 'does not match its feature groups'),
        z.object({
          kind: z.literal('friendliness'),
          ...common,
          parameters: friendlinessParametersSchema,
        }),
      ]),
    )
    .min(1)
    .refine(
      (models) => new Set(models.map(({ kind }) => kind)).size === models.length,
      'holds two models of one kind',
    ),
});

/** The models in a file: one of either kind, or one of each. An outdated model still opens. */
export function parseModelFile(text: string): Model[] {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (cause) {
    throw notAModelFile('it is not JSON', cause);
  }
  const parsed = modelFileSchema.safeParse(json);
  if (parsed.success) return parsed.data.models as Model[];
  const faults = parsed.error.issues
    .slice(0, 5)
    .map(({ path, message }) => `${path.join('.') || 'file'}: ${message}`);
  throw notAModelFile(faults.join('; '), parsed.error);
}

export function serialiseModelFile(models: readonly Model[]): string {
  return `${JSON.stringify({ format: MODEL_FILE_FORMAT, models })}\n`;
}

function notAModelFile(why: string, cause: unknown): DemeanorError {
  return new DemeanorError('invalid_request', `This is not a model file: ${why}.`, { cause });
}
