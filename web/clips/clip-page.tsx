import { Button } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { Fragment } from 'react';
import { Link, useLocation } from 'wouter';
import type { Clip } from '../../functions/contract/client.ts';
import { subjectsOf } from '../compare/subjects.ts';
import { Confirm } from '../parts/confirm.tsx';
import { dateTime } from '../parts/format.ts';
import { type IdRoute, pathTo } from '../parts/links.ts';
import { Page } from '../parts/page.tsx';
import { Empty, Loaded, Problem } from '../parts/states.tsx';
import { AnalysisView } from '../scores/analysis-view.tsx';
import { clipName } from '../scores/words.ts';
import { POLL_MILLISECONDS } from '../service/queries.ts';
import { client } from '../service/session.ts';
import { SpeakerLink, STATUS_WORDS } from './clip-table.tsx';
import { EditClip } from './edit-clip.tsx';

export default function ClipPage({ params }: IdRoute) {
  const query = useQuery({
    queryKey: ['clip', params.id],
    queryFn: ({ signal }) => client.getClip({ params, signal }),
    refetchInterval: ({ state: { data, error } }) =>
      data && !data.analysis && !data.error && !error ? POLL_MILLISECONDS : false,
  });
  const clip = query.data;
  return (
    <Page
      title={clip ? clipName(clip) : 'Clip'}
      about={clip && <Details clip={clip} />}
      actions={clip && <Actions clip={clip} />}
    >
      <Loaded query={query}>{(loaded) => <Outcome clip={loaded} />}</Loaded>
    </Page>
  );
}

function Details({ clip: { recordedAt, metadata, analysis } }: { clip: Clip }) {
  const speakers = new Set(analysis?.voices.flatMap(({ speaker }) => speaker ?? []));
  return (
    <>
      {dateTime(recordedAt)}
      {[...speakers].map((id) => (
        <Fragment key={id}>
          {' · '}
          <SpeakerLink id={id} />
        </Fragment>
      ))}
      {Object.entries(metadata).map(([key, value]) => ` · ${key}: ${value}`)}
    </>
  );
}

function Actions({ clip }: { clip: Clip }) {
  const [, navigate] = useLocation();
  const subjects = subjectsOf(clip).map(({ value }) => value);
  return (
    <>
      {subjects.length > 0 && (
        <Button
          variant="default"
          component={Link}
          href={pathTo('compare', ...subjects.slice(0, 2))}
        >
          Compare
        </Button>
      )}
      <EditClip clip={clip} />
      <Confirm
        label="Delete"
        question="Delete this clip?"
        action={() => client.deleteClip({ params: { id: clip.id } })}
        onDone={() => navigate('/clips', { replace: true })}
      >
        The audio, measurements and ratings of {clipName(clip)} are erased for good.
      </Confirm>
    </>
  );
}

function Outcome({ clip: { id, analysis, error, status } }: { clip: Clip }) {
  const tracks = useQuery({
    queryKey: ['tracks', id],
    queryFn: ({ signal }) => client.getClipTracks({ params: { id }, signal }),
    enabled: analysis !== null,
    staleTime: 'static',
  });
  if (error) return <Problem error={new Error(error.message)} />;
  if (!analysis) return <Empty title={STATUS_WORDS[status]}>The result will appear here.</Empty>;
  return (
    <Loaded query={tracks}>
      {(loaded) => <AnalysisView analysis={analysis} tracks={loaded} audio={id} />}
    </Loaded>
  );
}
