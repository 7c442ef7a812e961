import { isDeepStrictEqual } from 'node:util';
import { dataPath } from '../support/data.ts';
import { importAndTrain } from '../support/import-and-train.ts';
import type { Row } from './row.ts';

export default async function (): Promise<Row[]> {
  const { run, evaluation, importSeconds, trainSeconds } = await importAndTrain(dataPath('sspnet'));
  const seconds = importSeconds + trainSeconds;
  const agrees = isDeepStrictEqual(run.report.traits, evaluation.traits);
  return [
    {
      what: `Importing sspnet (${run.report.clips} clips) into serve and training on it`,
      ours: `${importSeconds.toFixed(1)} s + ${trainSeconds.toFixed(1)} s`,
      beside: `evaluate: ${agrees ? 'the same' : 'OTHER'} figures`,
      result: `${seconds.toFixed(1)} s`,
      target: 'under 60 s',
      met: agrees && seconds < 60,
    },
  ];
}
