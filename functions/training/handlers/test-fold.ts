import { type FoldEvent, testFold } from '../folds.ts';
import { logged } from '../step-log.ts';

export async function handler(event: FoldEvent): Promise<FoldEvent> {
  await logged({ step: 'test-fold', ...event }, () => testFold(event));
  return event;
}
