import { MODEL_KINDS } from '../../shared/models/learner.ts';
import type { KindOutcome, Training } from '../contract/trainings.ts';
import { activateModel } from '../storage/active-models.ts';
import { storeModel } from '../storage/models.ts';
import { writeLineage } from '../storage/training-records.ts';
import { endRun } from '../storage/training-runs.ts';
import { writeState } from '../storage/training-state.ts';
import type { KindPlan } from './plan.ts';
import type { Workspace } from './workspace.ts';

const LONGEST_REASON = 1000;

/** What Step Functions says of a state that failed. A Lambda's `Cause` is JSON. */
export interface StateError {
  Error?: string;
  Cause?: string;
}

export function summariseOutcomes(outcomes: Training['outcomes']): string {
  const sentences = MODEL_KINDS.flatMap((kind) =>
    outcomes[kind] ? `${kind[0].toUpperCase()}${kind.slice(1)}: ${outcomes[kind].reason}` : [],
  );
  return sentences.join(' ');
}

/** Stores every candidate, so that an admin can overrule the gate, and activates those that passed. */
export async function concludeRun(work: Workspace, now: Date): Promise<void> {
  const { kinds, skipped, activate } = await work.read('plan');
  // All are stored before any is activated, so that a fault in storing changes no answer.
  for (const { kind } of kinds) {
    const { model, lineage } = await work.read('candidate', kind);
    await writeLineage(model.id, lineage);
    await storeModel(model, { source: 'trained', training: work.runId }, now);
  }
  const outcomes = { ...skipped };
  for (const plan of kinds) outcomes[plan.kind] = await promote(work, plan, activate);
  for (const { kind, trained } of kinds) await writeState(kind, trained);
  const reason = summariseOutcomes(outcomes);
  await endRun(work.runId, { status: 'succeeded', reason, outcomes }, new Date());
}

async function promote(
  work: Workspace,
  { kind, activeId, rival }: KindPlan,
  activate: boolean,
): Promise<KindOutcome> {
  const { id } = (await work.read('candidate', kind)).model;
  const { reason, ...gate } = await work.read('verdict', kind);
  const outcome = (promoted: boolean, ending: string): KindOutcome => ({
    promoted,
    reason: `${reason} ${ending}`,
    model: id,
    against: rival.id,
    gate,
  });
  if (!gate.passed) return outcome(false, 'It was not promoted.');
  if (!activate) return outcome(false, `Automatic activation is off; activate ${id} to use it.`);
  return (await activateModel(kind, id, activeId))
    ? outcome(true, `${id} now answers.`)
    : outcome(false, 'Another model was activated during the run, and stays.');
}

export async function failRun(work: Workspace, error: StateError, now: Date): Promise<void> {
  const reason = `The run failed: ${messageOf(error)}`.slice(0, LONGEST_REASON);
  await endRun(work.runId, { status: 'failed', reason }, now);
}

function messageOf({ Error: name = 'unknown error', Cause: cause = '' }: StateError): string {
  try {
    return JSON.parse(cause).errorMessage ?? name;
  } catch {
    return `${name} ${cause}`.trim();
  }
}
