import { Badge, Divider, Group, SimpleGrid, Text, Title } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { Fragment } from 'react';
import type { Output } from '../../functions/contract/client.ts';
import { capitalised, percent } from '../parts/format.ts';
import { Note, Panel, TextLink } from '../parts/page.tsx';
import { Loaded } from '../parts/states.tsx';
import { describeReading, Poles, RangeBar, readingOf } from '../scores/range-bar.tsx';
import { POLES, SCALES, type Scale } from '../scores/words.ts';
import { client } from '../service/session.ts';
import type { ScoredSubject } from './subjects.ts';

type Pair = Record<'a' | 'b', ScoredSubject>;
type Verdict = Output<'compare'>['friendliness'];

const COLOURS = { a: 'indigo', b: 'grape' };
const SIDES = ['a', 'b'] as const;

export function SideBySide(pair: Pair) {
  const query = { a: pair.a.value, b: pair.b.value };
  const comparison = useQuery({
    queryKey: ['comparison', query],
    queryFn: ({ signal }) => client.compare({ query, signal }),
  });
  return (
    <Panel title="Side by side">
      {SIDES.map((side) => (
        <Group key={side} gap="xs" wrap="nowrap" align="baseline">
          <Letter side={side} />
          <div>
            <TextLink to={pair[side].path}>{pair[side].label}</TextLink>
            <Note>{pair[side].scores.warnings.map(({ message }) => message).join(' ')}</Note>
          </div>
        </Group>
      ))}
      <Loaded query={comparison}>
        {({ traits, friendliness }) =>
          SCALES.map((scale) => (
            <Fragment key={scale}>
              <Divider />
              <Row pair={pair} scale={scale} verdict={{ ...traits, friendliness }[scale]} />
            </Fragment>
          ))
        }
      </Loaded>
    </Panel>
  );
}

function Letter({ side }: { side: keyof Pair }) {
  return (
    <Badge variant="filled" color={COLOURS[side]}>
      {side.toUpperCase()}
    </Badge>
  );
}

function Row({ pair, scale, verdict }: { pair: Pair; scale: Scale; verdict: Verdict | null }) {
  return (
    <SimpleGrid cols={{ base: 1, md: 2 }} verticalSpacing="xs">
      <div>
        <Title order={3}>{capitalised(scale)}</Title>
        <Text size="sm">{describeVerdict(pair, scale, verdict)}</Text>
        {verdict && (
          <Note>
            {percent(Math.max(verdict.probability, 1 - verdict.probability))} chance that listeners
            put {verdict.probability < 0.5 ? 'B above A' : 'A above B'}.
          </Note>
        )}
      </div>
      <div>
        {SIDES.map((side) => {
          const reading = readingOf(pair[side].scores, scale);
          if (!reading) return null;
          return (
            <div key={side}>
              <Text size="xs">
                <b>{side.toUpperCase()}</b> {describeReading(scale, reading)}
              </Text>
              <RangeBar scale={scale} colour={COLOURS[side]} {...reading} />
            </div>
          );
        })}
        <Poles scale={scale} />
      </div>
    </SimpleGrid>
  );
}

function describeVerdict(pair: Pair, scale: Scale, verdict: Verdict | null): string {
  if (!verdict) return 'Too little speech to compare';
  if (!verdict.higher) return 'Too close to call';
  return `${pair[verdict.higher].label} is heard as more ${POLES[scale][1]}`;
}
