import { Badge, Box, Group, SimpleGrid, Text, Title } from '@mantine/core';
import type { Trait } from '../../functions/contract/client.ts';
import { capitalised } from '../parts/format.ts';
import type { TraitScore } from '../service/answers.ts';
import { describeReading, Poles, RangeBar } from './range-bar.tsx';
import { POLES, traitVerdict } from './words.ts';

const RELIABILITY_COLOURS = { high: 'teal', moderate: 'gray', low: 'yellow' };

export function TraitRow({ trait, score }: { trait: Trait; score: TraitScore }) {
  const reading = { value: score.percentile, interval: score.interval };
  return (
    <Box pt={6}>
      <SimpleGrid cols={{ base: 1, xs: 2 }} verticalSpacing={4}>
        <div>
          <Group gap="xs">
            <Title order={3}>{capitalised(trait)}</Title>
            <Badge color={RELIABILITY_COLOURS[score.reliability]}>
              {score.reliability} reliability
            </Badge>
          </Group>
          <Text size="sm">{traitVerdict(trait, score)}</Text>
        </div>
        <div>
          <RangeBar scale={trait} {...reading} />
          <Poles scale={trait} between={describeReading(trait, reading)} />
        </div>
      </SimpleGrid>
      <Text size="xs" c="dimmed" mt={2}>
        {reasonsFor(trait, score)}
      </Text>
    </Box>
  );
}

/** Grouped by the end that they pull toward, the strongest reason's end first. */
function reasonsFor(trait: Trait, { reasons }: TraitScore): string {
  const poleOf = ({ effect }: TraitScore['reasons'][number]) => POLES[trait][Number(effect > 0)];
  const sentences = [...new Set(reasons.map(poleOf))].map((pole) => {
    const texts = reasons.filter((reason) => poleOf(reason) === pole).map(({ text }) => text);
    return `Toward ${pole}: ${texts.join('; ')}.`;
  });
  return sentences.join(' ');
}
