import { Text } from '@mantine/core';
import { dot, ruleX, ruleY } from '@observablehq/plot';
import { DataTable } from '../parts/data-table.tsx';
import { Figure } from '../parts/figure.tsx';
import { capitalised, fixed, percent } from '../parts/format.ts';
import { Panel } from '../parts/page.tsx';
import { INK } from '../theme.ts';
import type { TraitFigures } from './figures.ts';

const CHANCE = 0.5;

interface Props {
  figures: TraitFigures;
  agreement?: Record<string, number | null>;
}

export function TraitsReport({ figures, agreement }: Props) {
  const rows = Object.entries(figures).map(([trait, { pairwise, ...rest }]) => {
    const row = pairwise.find(({ degrees, rejection }) => degrees === 3 && rejection === 0);
    const [low, high] = row?.interval ?? [];
    return { trait, name: capitalised(trait), accuracy: row?.accuracy, low, high, ...rest };
  });
  const options = {
    height: 28 * rows.length + 36,
    marginTop: 0,
    marginLeft: 124,
    marginRight: 24,
    x: { tickSpacing: 90, tickFormat: (share: number) => percent(share), label: null, grid: true },
    y: { domain: rows.map(({ name }) => name), label: null, tickSize: 0 },
    marks: [
      ruleX([CHANCE], { strokeDasharray: '4 3' }),
      ruleX([1], { strokeOpacity: 0 }),
      ruleY(rows, { y: 'name', x1: 'low', x2: 'high', stroke: INK.faint, strokeWidth: 8 }),
      dot(rows, { y: 'name', x: 'accuracy', fill: INK.strong, r: 5 }),
    ],
  };
  return (
    <Panel
      title="Traits on unheard speakers"
      about="Of two clips that listeners put in different thirds, how often the model orders them the same way. Guessing gets half. Bands are 95 % intervals."
    >
      <Figure label="The table's accuracies, beside chance" options={options} />
      <DataTable
        label="Accuracy by trait"
        rows={rows}
        keyOf={({ trait }) => trait}
        columns={[
          { title: 'Trait', cell: ({ name }) => name },
          { title: 'Pairs right', cell: ({ accuracy }) => percent(accuracy, 1) },
          { title: 'Reliability', isExtra: true, cell: ({ reliability }) => reliability },
          { title: 'Within the band', isExtra: true, cell: ({ coverage }) => percent(coverage) },
          { title: 'Agreement', isExtra: true, cell: ({ trait }) => fixed(agreement?.[trait], 2) },
          { title: 'Clips', isExtra: true, cell: ({ clips }) => clips },
        ]}
      />
      <Text size="sm" c="dimmed" visibleFrom="md">
        Listeners should land within a score's band 8 times in 10. Their agreement with one another
        runs from 0 to 1, and limits any model.
      </Text>
    </Panel>
  );
}
