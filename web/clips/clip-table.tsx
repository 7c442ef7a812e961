import { Badge, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { type ListedClip, TRAITS } from '../../functions/contract/client.ts';
import { type Column, DataTable } from '../parts/data-table.tsx';
import { capitalised, clock, dateTime, fixed, NONE } from '../parts/format.ts';
import { pathTo } from '../parts/links.ts';
import { Note, TextLink } from '../parts/page.tsx';
import { clipName, POLES } from '../scores/words.ts';

type ListedVoice = NonNullable<ListedClip['analysis']>['voices'][number];

export const STATUS_WORDS = {
  awaiting_upload: 'Awaiting upload',
  processing: 'Analysing',
  ready: 'Ready',
  failed: 'Failed',
};

export function SpeakerLink({ id }: { id: string | null }) {
  return id ? <TextLink to={pathTo('speakers', id)}>{id}</TextLink> : NONE;
}

/** A cell with a line for each voice. */
function perVoice(cell: (voice: ListedVoice) => ReactNode): Column<ListedClip>['cell'] {
  return ({ analysis }) => (
    <Stack gap={2}>
      {analysis?.voices.map((voice) => (
        <div key={voice.voice}>{cell(voice)}</div>
      ))}
    </Stack>
  );
}

const COLUMNS: Column<ListedClip>[] = [
  {
    title: 'Clip',
    cell: (clip) => (
      <>
        <TextLink to={pathTo('clips', clip.id)}>{clipName(clip)}</TextLink>{' '}
        {clip.status !== 'ready' && (
          <Badge color={clip.status === 'failed' ? 'red' : 'gray'}>
            {STATUS_WORDS[clip.status]}
          </Badge>
        )}
        <Note>
          {dateTime(clip.recordedAt)}
          {clip.analysis && ` · ${clock(clip.analysis.durationSeconds)}`}
        </Note>
      </>
    ),
  },
  { title: 'Speaker', width: '18%', cell: perVoice(({ speaker }) => <SpeakerLink id={speaker} />) },
  ...TRAITS.map((trait) => ({
    title: capitalised(POLES[trait][1]),
    isExtra: true,
    width: 1,
    cell: perVoice(({ traits }) => fixed(traits?.[trait].percentile)),
  })),
  {
    title: 'Friendly',
    width: 1,
    cell: perVoice(({ friendliness }) => fixed(friendliness.degree, 1)),
  },
];

export function ClipTable({ clips }: { clips: ListedClip[] }) {
  return <DataTable label="Clips" columns={COLUMNS} rows={clips} keyOf={({ id }) => id} />;
}
