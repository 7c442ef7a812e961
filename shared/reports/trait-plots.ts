import * as Plot from '@observablehq/plot';
import type { Coefficient } from '../models/traits/coefficients.ts';
import { PAPER_TABLE_2 } from '../models/traits/paper.ts';
import type { TraitsReport } from '../models/traits/report.ts';
import { CONTRAST_INK, INK, plotSection } from './elements.ts';
import { ratedTraits } from './trait-tables.ts';

const PLOTTED_FEATURES = 35;

export function rejectionPlot(report: TraitsReport): HTMLElement {
  const points = ratedTraits(report)
    .flatMap(([trait, { pairwise }]) => [
      ...pairwise.map((row) => ({ ...row, trait, series: `${row.reject} left out` })),
      ...PAPER_TABLE_2[trait].map((cell) => ({
        ...cell,
        trait,
        series: 'the paper',
        interval: null,
      })),
    ])
    .filter(({ degrees, accuracy }) => degrees === 3 && accuracy !== null);
  const position = { fx: 'trait', x: 'rejection', y: 'accuracy' };
  const banded = points.filter(({ series }) => series === 'clips left out');
  return plotSection(
    'Accuracy against rejection',
    'At three degrees. The band is the 95 % interval for clips left out.',
    {
      height: 320,
      x: { label: 'left out, %', percent: true, ticks: [0, 50, 80], inset: 10 },
      y: { label: 'accuracy, %', percent: true, grid: true },
      fx: { label: null, domain: Object.keys(report) },
      marginBottom: 40,
      marginTop: 44,
      color: {
        legend: true,
        domain: ['clips left out', 'pairs left out', 'the paper'],
        range: [INK, CONTRAST_INK, '#666'],
      },
      marks: [
        Plot.areaY(banded, {
          fx: 'trait',
          x: 'rejection',
          y1: ({ interval }) => interval?.[0],
          y2: ({ interval }) => interval?.[1],
          fill: INK,
          fillOpacity: 0.12,
        }),
        Plot.ruleY([0.5], { strokeDasharray: '2,3' }),
        Plot.line(points, { ...position, stroke: 'series', marker: 'circle' }),
      ],
    },
  );
}

export function coefficientPlot(coefficients: Coefficient[]): HTMLElement {
  const strongest = coefficients.toSorted((a, b) => Math.abs(b.weight) - Math.abs(a.weight));
  const features = [...new Set(strongest.map(({ feature }) => feature))].slice(0, PLOTTED_FEATURES);
  const shown = coefficients.filter(({ feature }) => features.includes(feature));
  const phrases = new Map(shown.map(({ feature, text }) => [feature, text]));
  const position = { fx: 'trait', y: 'feature' };
  return plotSection(
    'Coefficients',
    'How far one standard deviation more of a feature moves a trait, in its own standard deviations, with two standard errors each way. Right of the line is heard as higher. Fitted on all clips.',
    {
      height: 80 + 20 * features.length,
      marginLeft: 340,
      x: { label: null, ticks: 3 },
      y: {
        label: null,
        domain: features,
        grid: true,
        tickFormat: (feature: string) => `${phrases.get(feature)} (${feature})`,
      },
      fx: { label: null, domain: [...new Set(shown.map(({ trait }) => trait))] },
      marks: [
        Plot.ruleX([0]),
        Plot.ruleY(shown, {
          ...position,
          x1: ({ weight, error }) => weight - 2 * error,
          x2: ({ weight, error }) => weight + 2 * error,
          stroke: '#999',
        }),
        Plot.dot(shown, {
          ...position,
          x: 'weight',
          fill: ({ weight }) => (weight > 0 ? INK : CONTRAST_INK),
        }),
      ],
    },
  );
}
