import type { Evaluation } from '../library/evaluate.ts';
import { fixed, type Table } from './table.ts';

export function corpusLine({ recipe, clips, speakers, folds, seed }: Evaluation): string {
  return `The ${recipe} recipe on ${clips} clips of ${speakers} speakers, in ${folds} folds that share no speaker (seed ${seed}).`;
}

/** How well the listeners agree, and which clips could not be used. */
export function corpusTables({ agreement: { alpha, raters }, leftOut }: Evaluation): Table[] {
  const scales = Object.keys(alpha);
  const tables: Table[] = [
    {
      title: 'Agreement among listeners',
      note: "First the reliability of a clip's mean (Cronbach's alpha), then each rater's correlation with the rest. No model can be surer than its listeners.",
      rows: [
        ['', ...scales],
        ['alpha', ...scales.map((scale) => fixed(alpha[scale]))],
        ...raters.map(({ rater, agreement }) => [
          rater,
          ...scales.map((scale) => fixed(agreement[scale])),
        ]),
      ],
    },
    {
      title: `Clips left out: ${leftOut.length}`,
      rows: [
        ['clip', 'cause'],
        ...leftOut.map(({ clip, code, message }) => [clip, `${code}: ${message}`]),
      ],
    },
  ];
  return tables.filter(({ rows }) => rows.length > 1);
}
