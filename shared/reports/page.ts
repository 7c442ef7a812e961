import type { Evaluation } from '../library/evaluate.ts';
import { corpusLine, corpusTables } from './corpus-tables.ts';
import { element, PAGE_WIDTH, tableSection } from './elements.ts';
import {
  confusionPlot,
  importancePlot,
  perceptionFigures,
  treePlot,
} from './friendliness-plots.ts';
import { friendlinessDetails, friendlinessOverview } from './friendliness-tables.ts';
import { coefficientPlot, rejectionPlot } from './trait-plots.ts';
import { accuracyTables, fairnessTables } from './trait-tables.ts';

const STYLE = `
body { font: 15px/1.5 system-ui, sans-serif; color: #222; max-width: ${PAGE_WIDTH}px; margin: 2rem auto; padding: 0 1rem }
h2 { margin-top: 3rem; border-bottom: 2px solid #222 }
h3 { margin: 2rem 0 0.25rem; font-size: 1.05rem }
p { margin: 0.25rem 0 0.75rem; color: #555; max-width: 48rem }
section > div { overflow-x: auto }
figure { margin: 0 }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: 0.2rem 1.4rem 0.2rem 0; border-bottom: 1px solid #ddd; text-align: left }
.figures { display: flex; flex-wrap: wrap; gap: 0 10px }
.figures h3 { margin-top: 0.5rem }`;

/** One self-contained HTML page: no script, and nothing to fetch. */
export function reportPage(evaluation: Evaluation): string {
  const body = element(
    'main',
    element('h1', 'How well the listeners were predicted'),
    element(
      'p',
      `${corpusLine(evaluation)} The figures are about how voices are heard, not about the people who speak.`,
    ),
    ...traitSections(evaluation),
    ...friendlinessSections(evaluation),
    element('h2', 'The corpus'),
    ...evaluation.notes.map((note) => element('p', note)),
    ...corpusTables(evaluation).map(tableSection),
  );
  return `<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>Demeanor evaluation</title><style>${STYLE}</style></head><body>${body.outerHTML}</body></html>
`;
}

function traitSections({ traits, coefficients }: Evaluation): HTMLElement[] {
  if (!traits) return [];
  return [
    element('h2', 'Perceived personality'),
    element('p', 'The paper is "From Speech to Personality", ACM Multimedia 2011.'),
    ...accuracyTables(traits).map(tableSection),
    rejectionPlot(traits),
    coefficientPlot(coefficients),
    ...fairnessTables(traits).map(tableSection),
  ];
}

function friendlinessSections({ friendliness }: Evaluation): HTMLElement[] {
  if (!friendliness) return [];
  return [
    element('h2', 'Perceived friendliness'),
    element(
      'p',
      'The paper is "The Friendliness Perception of Dialogue Speech", by Tao, Huang, Kang and Yu.',
    ),
    tableSection(friendlinessOverview(friendliness)),
    confusionPlot(friendliness),
    perceptionFigures(friendliness),
    ...(friendliness.tree ? [treePlot(friendliness.tree)] : []),
    importancePlot(friendliness),
    ...friendlinessDetails(friendliness).map(tableSection),
  ];
}
