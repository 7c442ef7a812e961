import { Group, NativeSelect } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { LIMITS } from '../../functions/contract/client.ts';
import { DataTable } from '../parts/data-table.tsx';
import { csvOf, Download } from '../parts/download.tsx';
import { capitalised, counted } from '../parts/format.ts';
import { Note, Page, Panel, TextLink } from '../parts/page.tsx';
import { Empty, Loaded } from '../parts/states.tsx';
import { describeReading, RangeBar } from '../scores/range-bar.tsx';
import { Caveat } from '../scores/scores-view.tsx';
import { POLES, SCALES, type Scale } from '../scores/words.ts';
import { type Field, type Ranking, readRanking } from './ranking.ts';

const FIELDS = [
  { value: 'clips', label: 'Clips' },
  { value: 'speakers', label: 'Speakers' },
];

export function RankingPage() {
  const [field, setField] = useState<Field>('clips');
  const [by, setBy] = useState<Scale>('extraversion');
  const ranking = useQuery({
    queryKey: ['ranking', field, by],
    queryFn: ({ signal }) => readRanking(field, by, signal),
  });
  const { rows = [], model } = ranking.data ?? {};
  const csv = () =>
    csvOf(
      rows.map(({ value, label, score }, index) => ({
        place: index + 1,
        name: label,
        subject: value,
        [by]: score,
        model,
      })),
    );
  return (
    <Page
      title="Ranking"
      about="Highest first. Neighbours in the list are often too close to call."
      actions={
        <Download
          label="Export CSV"
          fileName={`${by}.csv`}
          contents={csv}
          disabled={!rows.length}
        />
      }
    >
      <Panel>
        <Group>
          <NativeSelect
            label="Rank"
            data={FIELDS}
            value={field}
            onChange={({ target }) => setField(target.value as Field)}
          />
          <NativeSelect
            label="By"
            data={SCALES.map((scale) => ({ value: scale, label: capitalised(scale) }))}
            value={by}
            onChange={({ target }) => setBy(target.value as Scale)}
          />
        </Group>
        <Loaded query={ranking}>{(loaded) => <Places {...loaded} {...{ field, by }} />}</Loaded>
      </Panel>
      <Caveat />
    </Page>
  );
}

function Places({ rows, skipped, isCut, field, by }: Ranking & { field: Field; by: Scale }) {
  return (
    <>
      {isCut && (
        <Note>
          Only the {field === 'clips' ? 'latest' : 'first'}{' '}
          {counted(LIMITS.rankingSubjects, 'voice')} are ranked.
        </Note>
      )}
      {skipped > 0 && (
        <Note>{counted(skipped, 'voice')} could not be scored, as with too little speech.</Note>
      )}
      {rows.length === 0 ? (
        <Empty title={`No ${field} to rank`}>
          Add recordings on <TextLink to="/analyse">Analyse</TextLink>.
        </Empty>
      ) : (
        <DataTable
          label="Ranking"
          rows={rows}
          keyOf={({ value }) => value}
          columns={[
            { title: 'Place', width: 1, cell: (_, index) => index + 1 },
            { title: 'Name', cell: ({ path, label }) => <TextLink to={path}>{label}</TextLink> },
            {
              title: 'Score',
              width: 104,
              cell: ({ score }) => describeReading(by, { value: score }),
            },
            {
              title: `From ${POLES[by].join(' to ')}`,
              isExtra: true,
              width: '40%',
              cell: ({ score }) => <RangeBar scale={by} value={score} />,
            },
          ]}
        />
      )}
    </>
  );
}
