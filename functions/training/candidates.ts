import { withCard } from '../../shared/models/card.ts';
import { judgeCandidate, type Trial } from '../../shared/models/gate.ts';
import { DEFAULT_FOLDS } from '../../shared/models/validation.ts';
import { digestOf } from '../storage/digest.ts';
import { loadModel } from '../storage/models.ts';
import { lineageMark, writeReport } from '../storage/training-records.ts';
import { fitOptions, learnerOf } from './plan.ts';
import type { Workspace } from './workspace.ts';

/** Turns the held-out folds into the run's report. */
export async function summarise(work: Workspace): Promise<void> {
  const { kinds, corpus } = await work.read('plan');
  const figures: Record<string, unknown> = { traits: null, friendliness: null };
  for (const { kind, settings, rival } of kinds) {
    const folds = await work.readAll('heldOut', kind, DEFAULT_FOLDS);
    figures[kind] = learnerOf(kind).report(folds, fitOptions(settings, await loadModel(rival.id)));
    await work.write('figures', figures[kind], kind);
  }
  const { recipe, seed } = kinds[0].settings;
  await writeReport(work.runId, { recipe, seed, folds: DEFAULT_FOLDS, ...corpus, ...figures });
}

/** Fits each kind's candidate on every rated voice. */
export async function fitCandidates(work: Workspace): Promise<void> {
  const { kinds, startedAt } = await work.read('plan');
  for (const plan of kinds) {
    const { kind, settings, rival } = plan;
    const learner = learnerOf(kind);
    const voices = await work.readVoices(plan);
    const folds = await work.readAll('heldOut', kind, DEFAULT_FOLDS);
    const fitted = learner.trainFinal(
      voices,
      folds,
      fitOptions(settings, await loadModel(rival.id)),
    );
    const id = `${kind}-${startedAt.slice(0, 10)}-${digestOf(work.runId, 8)}`;
    const model = withCard({ ...fitted, id }, voices, await work.read('figures', kind), {
      source: `This deployment's own ratings. Whatever they do not cover comes from ${rival.id}, under its terms.`,
      ...settings,
      folds: DEFAULT_FOLDS,
    });
    const lineage = {
      ...settings,
      columns: plan.columns,
      voices: voices.map((voice) => lineageMark(id, voice)).sort(),
    };
    await work.write('candidate', { model, lineage }, kind);
  }
}

/** Sets each kind's candidate against chance and against its rival. */
export async function judgeCandidates(work: Workspace): Promise<void> {
  for (const { kind, settings } of (await work.read('plan')).kinds) {
    const trials = await work.readAll('trials', kind, DEFAULT_FOLDS);
    await work.write('verdict', judgeCandidate(decisive(trials.flat()), settings.seed), kind);
  }
}

/** Where listeners rated friendliness itself, that decides, and not the emotions behind it. */
function decisive(trials: Trial[]): Trial[] {
  const rated = trials.filter(({ observed }) => 'friendliness' in observed);
  if (rated.length === 0) return trials;
  return rated.map((trial) => ({
    ...trial,
    observed: { friendliness: trial.observed.friendliness },
  }));
}
