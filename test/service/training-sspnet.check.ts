import { expect, test } from 'vitest';
import { dataPath } from '../support/data.ts';
import { importAndTrain } from '../support/import-and-train.ts';

test("a run on the imported SSPNet corpus gives evaluate's figures", async () => {
  const { imported, run, evaluation } = await importAndTrain(dataPath('sspnet'));
  console.log(`${run.report.clips} clips of ${run.report.speakers} speakers. ${run.reason}`);
  expect(run.report.clips).toBe(imported.clips.uploaded);
  for (const part of ['recipe', 'seed', 'folds', 'clips', 'speakers', 'agreement', 'traits']) {
    expect(run.report[part]).toEqual(evaluation[part]);
  }
});
