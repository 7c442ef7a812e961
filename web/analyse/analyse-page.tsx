import { Stack } from '@mantine/core';
import { useSetState } from '@mantine/hooks';
import { useState } from 'react';
import { Page } from '../parts/page.tsx';
import { Empty } from '../parts/states.tsx';
import { AnalysisView } from '../scores/analysis-view.tsx';
import { Caveat } from '../scores/scores-view.tsx';
import { Intake } from './intake.tsx';
import { JobRow } from './job-row.tsx';
import type { Choices } from './run-job.ts';
import { useJobs } from './use-jobs.ts';

export default function AnalysePage() {
  const { jobs, start, drop } = useJobs();
  const [choices, choose] = useSetState<Choices>({ keep: true, speaker: '', voices: undefined });
  const [chosenId, show] = useState<string>();
  const chosen = jobs.find(({ id, error }) => id === chosenId && !error);
  const shown = chosen ?? jobs.find(({ result }) => result);

  function analyse(files: { id: string; file: File }[]): void {
    start(files.map(({ id, file }) => ({ id, file, ...choices })));
    show(files[0]?.id);
  }

  return (
    <Page title="Analyse" about="Find out how a voice comes across to people who hear it.">
      <Intake
        choices={choices}
        onChoose={choose}
        onAdd={(files) => analyse(files.map((file) => ({ id: crypto.randomUUID(), file })))}
      />
      {jobs.length === 0 ? (
        <Stack align="center" gap={0}>
          <Empty title="No recording yet">
            Add one to see five traits and friendliness as listeners would hear them. Record others
            only with their consent.
          </Empty>
          <Caveat />
        </Stack>
      ) : (
        <Stack component="ul" aria-label="Recordings" gap="xs" m={0} p={0}>
          {jobs.map((job) => (
            <JobRow
              key={job.id}
              job={job}
              isShown={job === shown}
              onShow={() => show(job.id)}
              onRetry={() => analyse([job])}
              onCancel={() => drop(job)}
            />
          ))}
        </Stack>
      )}
      {shown?.result && <AnalysisView key={shown.id} {...shown.result} audio={shown.file} />}
    </Page>
  );
}
