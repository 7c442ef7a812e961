import { Button, Text } from '@mantine/core';
import { useSet } from '@mantine/hooks';
import { useMutation, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import type { Answers } from '../../functions/contract/client.ts';
import { type ListeningTask, listeningRoutes } from '../../functions/contract/listening.ts';
import { counted } from '../parts/format.ts';
import { Note, Panel } from '../parts/page.tsx';
import { Empty, Loaded, Problem } from '../parts/states.tsx';
import { client } from '../service/session.ts';
import { TASKS } from './tasks.ts';
import { Trial } from './trial.tsx';
import type { Place } from './use-place.ts';
import { type Rest, SITTING_MINUTES } from './use-rest.ts';

const MOST_OFFERS = listeningRoutes.nextToRate.query.shape.limit.unwrap().maxValue as number;

interface Props {
  task: ListeningTask;
  draft: Place['draft'];
  rest: Rest;
  onDraft(draft: Place['draft']): void;
}

/** One clip after another, on one task. */
export function Sitting({ task, draft, rest, onDraft }: Props) {
  const [skipped, setSkipped] = useState<string[]>([]);
  const saved = useSet<string>();
  const offers = useQuery({
    queryKey: ['listening', task, skipped, rest.isDue],
    queryFn({ signal }) {
      // Others' ratings reorder the queue, so a clip that was begun is looked for further down.
      const isBegun = draft && !saved.has(draft.clip);
      const limit = isBegun ? MOST_OFFERS : Math.min(skipped.length + 1, MOST_OFFERS);
      return client.nextToRate({ query: { task, limit }, signal });
    },
    enabled: !rest.isDue,
  });
  const saving = useMutation({
    mutationFn: (rating: Answers & { clip: string; rater: string }) =>
      client.postRatings({ body: { ratings: [rating] } }),
    onSuccess(_, { clip }) {
      saved.add(clip);
      rest.check();
    },
  });

  if (rest.isDue) {
    return (
      <Panel title="Time for a break">
        <Text>
          You have listened for {SITTING_MINUTES} minutes, and tired ears judge differently. Your
          answers are saved.
        </Text>
        <Button onClick={rest.end} autoFocus>
          Go on
        </Button>
      </Panel>
    );
  }
  return (
    <>
      <Loaded query={offers}>
        {({ rater, items }) => {
          const open = items.filter(({ clip }) => !skipped.includes(clip));
          const offer = open.find(({ clip }) => clip === draft?.clip) ?? open.at(0);
          if (!offer) return <Finished skipped={skipped.length} />;
          const { clip } = offer;
          const answers = draft?.clip === clip ? draft.answers : {};
          return (
            <Trial
              key={clip}
              {...{ task, offer, answers }}
              linkedAt={offers.dataUpdatedAt}
              isSaving={saving.isPending}
              onAnswer={(next) => onDraft({ clip, answers: next })}
              onSave={() =>
                saving.mutate({ clip, rater, ...answers }, { onSuccess: () => onDraft(undefined) })
              }
              onSkip={() => setSkipped([...skipped, clip])}
              onExpired={offers.refetch}
            />
          );
        }}
      </Loaded>
      <Problem error={saving.error} />
      <Text size="sm" role="status">
        {saved.size > 0 && `${counted(saved.size, 'clip')} rated in this sitting.`}
      </Text>
      <Note>{TASKS[task].source}</Note>
    </>
  );
}

function Finished({ skipped }: { skipped: number }) {
  return (
    <Panel>
      <Empty
        title={
          skipped < MOST_OFFERS
            ? 'Nothing more to rate on this task'
            : 'No more clips can be skipped'
        }
      >
        Thank you. {skipped > 0 && `You skipped ${counted(skipped, 'clip')}. `}Change the task, or
        come back when there are new clips.
      </Empty>
    </Panel>
  );
}
