import { Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { Output } from '../../functions/contract/client.ts';
import { Download } from '../parts/download.tsx';
import { capitalised, counted, dateTime } from '../parts/format.ts';
import { type IdRoute, pathTo } from '../parts/links.ts';
import { Note, Page, Panel, TextLink } from '../parts/page.tsx';
import { Loaded } from '../parts/states.tsx';
import { POLL_MILLISECONDS } from '../service/queries.ts';
import { client } from '../service/session.ts';
import { corpusFigures } from './figures.ts';
import { Report } from './report.tsx';
import { isRunning, RunBadge, RunProgress } from './run-status.tsx';

const LEFT_OUT: Record<string, string> = {
  noSpeaker: 'without a speaker',
  mixedSpeakers: 'with people who could not be told apart',
  notReady: 'not yet analysed',
  unknownVoice: 'rated on a voice that was not found',
  outdatedFeatures: 'waiting to be measured again',
};

export default function TrainingPage({ params }: IdRoute) {
  const query = useQuery({
    queryKey: ['training', params.id],
    queryFn: ({ signal }) => client.getTraining({ params, signal }),
    refetchInterval: ({ state: { data } }) => (data && isRunning(data) ? POLL_MILLISECONDS : false),
  });
  const { startedAt, report } = query.data ?? {};
  return (
    <Page
      title="Training"
      about={startedAt && `Started ${dateTime(startedAt)}`}
      actions={
        report && (
          <Download
            label="Full report"
            fileName="report.json"
            contents={() => JSON.stringify(report, null, 2)}
          />
        )
      }
    >
      <Loaded query={query}>{(run) => <Run run={run} />}</Loaded>
    </Page>
  );
}

function Run({ run }: { run: Output<'getTraining'> }) {
  const corpus = corpusFigures.safeParse(run.report).data;
  const outcomes = Object.entries(run.outcomes);
  const leftOut = Object.entries(corpus?.leftOut ?? {})
    .filter(([, count]) => count > 0)
    .map(([cause, count]) => ` Left out: ${counted(count, 'clip')} ${LEFT_OUT[cause] ?? cause}.`);
  return (
    <>
      <Panel title={isRunning(run) ? 'Progress' : 'Outcome'} actions={<RunBadge run={run} />}>
        {isRunning(run) && <RunProgress {...run.progress} />}
        {(outcomes.length === 0 || run.status === 'failed') && <Text size="sm">{run.reason}</Text>}
        {outcomes.map(([kind, { reason, model }]) => (
          <Text key={kind} size="sm">
            <b>{capitalised(kind)}.</b> {reason}{' '}
            {model && <TextLink to={pathTo('models', model)}>Open the model</TextLink>}
          </Text>
        ))}
        {corpus && (
          <Note>
            Trained on {counted(corpus.clips, 'clip')} of {counted(corpus.speakers, 'speaker')}, and
            tested in {counted(run.progress.folds, 'fold')} that share no speaker.{leftOut}
          </Note>
        )}
      </Panel>
      <Report
        traits={run.report?.traits}
        friendliness={run.report?.friendliness}
        agreement={corpus?.agreement?.alpha}
      />
    </>
  );
}
