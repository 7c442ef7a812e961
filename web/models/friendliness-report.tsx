import { Text, Title } from '@mantine/core';
import { barX } from '@observablehq/plot';
import { Figure } from '../parts/figure.tsx';
import { percent } from '../parts/format.ts';
import { Panel } from '../parts/page.tsx';
import { INK } from '../theme.ts';
import type { FriendlinessFigures } from './figures.ts';

const SHOWN_FEATURES = 8;

export function FriendlinessReport({ figures }: { figures: FriendlinessFigures }) {
  const { target, accuracy, baseline, pairwiseAccuracy } = figures;
  const leaders = figures.importance.slice(0, SHOWN_FEATURES);
  const names = leaders.map(({ feature }) => feature);
  const options = {
    height: 24 * leaders.length + 32,
    marginTop: 0,
    marginLeft: 170,
    x: { domain: [0, 100], ticks: 3, label: null },
    y: { domain: names, label: null, tickSize: 0 },
    marks: [barX(leaders, { y: 'feature', x: 'score', fill: INK.faint })],
  };
  return (
    <Panel title="Friendliness on unheard speakers">
      <Text size="sm">
        The model names the {target === 'emotion' ? 'emotion' : 'degree'} that listeners gave for{' '}
        <b>{percent(accuracy, 1)}</b> of clips; always naming the commonest gets{' '}
        {percent(baseline, 1)}. It orders <b>{percent(pairwiseAccuracy, 1)}</b> of pairs as
        listeners do.
      </Text>
      {leaders.length > 0 && (
        <>
          <Title order={3}>The measurements that matter most</Title>
          <Figure label={`From the most important: ${names.join(', ')}`} options={options} />
        </>
      )}
    </Panel>
  );
}
