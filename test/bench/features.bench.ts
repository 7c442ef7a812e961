import { clipFolder, DEMEANOR, oneCoreMs, praatMs } from './praat.ts';
import type { Row } from './row.ts';

const TARGET_TIMES = 5;

export default async function (): Promise<Row[]> {
  const { folder, paths } = clipFolder();
  const ours = oneCoreMs([...DEMEANOR, 'features', folder, '--json']) / paths.length;
  const theirs = praatMs(paths) / paths.length;
  return [
    {
      what: `\`demeanor features\`, every group with the LF fit, ${paths.length} clips of 10 s, one core, start-up included`,
      ours: `${ours.toFixed(1)} ms a clip`,
      beside: `Praat, ${theirs.toFixed(0)} ms`,
      result: `${(theirs / ours).toFixed(1)} times`,
      target: `${TARGET_TIMES} times`,
      met: theirs / ours >= TARGET_TIMES,
    },
  ];
}
