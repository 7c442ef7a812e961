import type { Evaluation } from '../shared/library/study.ts';

export function printEvaluation({ predictions, ...figures }: Evaluation, json = false): void {
  console.log(JSON.stringify(figures, null, json ? 0 : 2));
}
