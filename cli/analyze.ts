import { parseArgs } from 'node:util';
import { chooseModels } from '../shared/library/models.ts';
import { DEFAULT_DEGREES } from '../shared/models/score.ts';
import { analysisLayout } from './analysis-layout.ts';
import { numberOption } from './arguments.ts';
import { BATCH_OPTIONS, BATCH_USAGE, readOptions, runBatch } from './batch.ts';

export const usage = `Usage: demeanor analyze FILE... [options]

Says how each voice is heard: Big Five degrees, friendliness, and its course over a call.
A folder stands for the audio files in it, at any depth.

${BATCH_USAGE}
  --degrees N     how many degrees a trait has, 3 to 6 (default: ${DEFAULT_DEGREES})
  --model FILE    a model from "demeanor train"; may be given once for each kind

Example:
  demeanor analyze calls/ --csv > friendliness.csv`;

export async function run(args: string[]): Promise<number> {
  const parsed = parseArgs({
    args,
    allowPositionals: true,
    options: {
      ...BATCH_OPTIONS,
      degrees: { type: 'string' },
      model: { type: 'string', multiple: true },
    },
  });
  const { values } = parsed;
  const settings = {
    ...readOptions(values),
    degrees: numberOption('degrees', values.degrees),
    model: values.model && Object.values(await chooseModels(values.model)),
  };
  return runBatch('analyze', settings, parsed, analysisLayout);
}
