/** `main.ts [--prune] [STEP...]` builds `dist`: every step, unless some are named. */
import { parseArgs } from 'node:util';
import { ALL_STEPS, build, type StepName } from './steps.ts';

const { values, positionals } = parseArgs({
  options: { prune: { type: 'boolean' } },
  allowPositionals: true,
});
await build(positionals.length > 0 ? (positionals as StepName[]) : ALL_STEPS, values);
