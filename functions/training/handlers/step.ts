import { enterStep, readRun } from '../../storage/training-runs.ts';
import { fitCandidates, judgeCandidates, summarise } from '../candidates.ts';
import { concludeRun, failRun, type StateError } from '../conclude.ts';
import type { FoldEvent } from '../folds.ts';
import { openRun, type RunInput, runIdOf } from '../lock.ts';
import { takeSnapshot } from '../snapshot.ts';
import { logged } from '../step-log.ts';
import { Workspace } from '../workspace.ts';

const AFTER_FOLDS = { summarise, fit: fitCandidates, gate: judgeCandidates, activate: concludeRun };

export type StepEvent = { executionArn: string } & (
  | { step: 'snapshot'; input: RunInput }
  | { step: 'fail'; input: { error: StateError } }
  | { step: keyof typeof AFTER_FOLDS }
);

/** Every state but the folds'. Each may run twice. Only the snapshot has folds to give. */
export function handler(event: StepEvent): Promise<{ folds?: FoldEvent[] }> {
  const runId = runIdOf(event.executionArn);
  return logged({ step: event.step, runId }, () => runStep(event, runId));
}

async function runStep(event: StepEvent, runId: string): Promise<{ folds?: FoldEvent[] }> {
  const work = new Workspace(runId);
  const now = new Date();
  if (event.step === 'snapshot') {
    const { status } = await openRun(event.executionArn, event.input, now);
    const count = status === 'running' ? await takeSnapshot(work, event.input, now) : 0;
    return count > 0
      ? { folds: Array.from({ length: count }, (_, fold) => ({ runId, fold })) }
      : {};
  }

  if (event.step === 'fail') await failRun(work, event.input.error, now);
  else if ((await readRun(runId))?.status !== 'succeeded') {
    await enterStep(runId, event.step);
    await AFTER_FOLDS[event.step](work, now);
  }
  if (event.step === 'activate' || event.step === 'fail') await work.erase();
  return {};
}
