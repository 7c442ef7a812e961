import { type FoldEvent, trainFold } from '../folds.ts';
import { logged } from '../step-log.ts';

export async function handler(event: FoldEvent): Promise<FoldEvent> {
  await logged({ step: 'train-fold', ...event }, () => trainFold(event));
  return event;
}
