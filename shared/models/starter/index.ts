import type { Models } from '../model.ts';
import friendliness from './friendliness.json' with { type: 'json' };
import traits from './traits.json' with { type: 'json' };

/** The models that answer until others are trained. `npm run starter` fits them again. */
export const STARTER_MODELS = {
  traits: traits.models[0],
  friendliness: friendliness.models[0],
} as unknown as Models;
