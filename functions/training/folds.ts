import { isDeepStrictEqual } from 'node:util';
import type { Trial } from '../../shared/models/gate.ts';
import type { Model } from '../../shared/models/model.ts';
import { STARTER_MODELS } from '../../shared/models/starter/index.ts';
import { DEFAULT_FOLDS, speakerCount, splitFold } from '../../shared/models/validation.ts';
import { loadModel } from '../storage/models.ts';
import { lineageMark, readLineage } from '../storage/training-records.ts';
import { enterStep, markFoldDone } from '../storage/training-runs.ts';
import type { RatedVoice } from './collect.ts';
import { fitOptions, type KindPlan, learnerOf } from './plan.ts';
import { Workspace } from './workspace.ts';

/** With fewer of its speakers left, the active model cannot be fitted again and is scored as it is. */
const FEWEST_SPEAKERS_TO_REFIT = 3;

export interface FoldEvent {
  runId: string;
  fold: number;
}

/** Fits each kind's candidate, and its rival, without this fold's speakers. */
export async function trainFold({ runId, fold }: FoldEvent): Promise<void> {
  await enterStep(runId, 'folds');
  const work = new Workspace(runId);
  for (const plan of (await work.read('plan')).kinds) {
    const { kind, settings, rival } = plan;
    const folding = { folds: DEFAULT_FOLDS, seed: settings.seed };
    const { training, test } = splitFold(await work.readVoices(plan), fold, folding);
    const options = fitOptions(settings, await loadModel(rival.id));
    const candidate = learnerOf(kind).trainFold(training, options);
    const refit = rival.wasTrainedHere
      ? await refitRival(plan, training, candidate.model)
      : undefined;
    await work.write('fit', { candidate, refit, test }, kind, fold);
  }
}

/** The active model, fitted again on its own clips, and the targets that it had learned from them. */
export interface Refit {
  model: Model;
  targets: string[];
}

/** A model that was trained here has heard test speakers, and as it stands would look unbeatable. */
async function refitRival(
  { kind, settings, rival }: KindPlan,
  training: RatedVoice[],
  candidate: Model,
): Promise<Refit | undefined> {
  const { voices, targets, ...ownSettings } = await readLineage(rival.id);
  const marks = new Set(voices);
  const own = training.filter((voice) => marks.has(lineageMark(rival.id, voice)));
  if (speakerCount(own) < FEWEST_SPEAKERS_TO_REFIT) return undefined;
  if (own.length === training.length && isDeepStrictEqual(ownSettings, settings)) {
    return { model: candidate, targets };
  }
  const { model } = learnerOf(kind).trainFold(own, fitOptions(ownSettings, STARTER_MODELS[kind]));
  return { model, targets };
}

/** Has each kind's candidate, and its rival, score this fold's speakers. */
export async function testFold({ runId, fold }: FoldEvent): Promise<void> {
  const work = new Workspace(runId);
  for (const { kind, rival } of (await work.read('plan')).kinds) {
    const learner = learnerOf(kind);
    const { candidate, refit, test } = await work.read('fit', kind, fold);
    const active = await loadModel(rival.id);
    const trials = test.map((voice): Trial => {
      const refitted = refit ? learner.predicted(refit.model, voice) : {};
      const relearned = Object.entries(refitted).filter(([name]) => refit?.targets.includes(name));
      return {
        speaker: voice.speaker,
        observed: learner.observed(voice),
        candidate: learner.predicted(candidate.model, voice),
        active: { ...learner.predicted(active, voice), ...Object.fromEntries(relearned) },
      };
    });
    await work.write('heldOut', learner.testFold(candidate, test), kind, fold);
    await work.write('trials', trials, kind, fold);
  }
  await markFoldDone(runId, fold);
}
