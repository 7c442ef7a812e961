import { Button, Checkbox, FileButton, Group, NativeSelect, Text } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { useMutation } from '@tanstack/react-query';
import { useLocation } from 'wouter';
import type { TrainingRequest } from '../../functions/contract/trainings.ts';
import { counted } from '../parts/format.ts';
import { pathTo } from '../parts/links.ts';
import { Panel } from '../parts/page.tsx';
import { Problem } from '../parts/states.tsx';
import { client } from '../service/session.ts';

const RECIPES = [
  { value: '', label: 'Usual recipe' },
  { value: 'default', label: 'Most accurate' },
  { value: 'paper', label: 'As in the papers' },
];

export function StartTraining() {
  const [, navigate] = useLocation();
  const [recipe, setRecipe] = useInputState('');
  const [force, setForce] = useInputState(false);
  const starting = useMutation({
    mutationFn: () =>
      client.startTraining({ body: { recipe: recipe || undefined, force } as TrainingRequest }),
    onSuccess: ({ id }) => navigate(pathTo('models', 'trainings', id)),
  });
  const importing = useMutation({
    mutationFn: (bytes: File) => client.postRatings({ bytes, contentType: 'text/csv' }),
  });
  const batch = importing.data;
  return (
    <Panel
      title="Train on your own ratings"
      about="Ratings come from the listening test or from a CSV file. A new model is promoted only if it beats chance, and does no worse than the active one, on speakers it has not heard."
    >
      <Group gap="sm">
        <Button loading={starting.isPending} onClick={() => starting.mutate()}>
          Start training
        </Button>
        <NativeSelect aria-label="Recipe" data={RECIPES} value={recipe} onChange={setRecipe} />
        <Checkbox label="Even if nothing is new" checked={force} onChange={setForce} mr="auto" />
        <FileButton
          // A new input each time, so that a corrected file can be chosen again.
          key={importing.submittedAt}
          onChange={(file) => file && importing.mutate(file)}
          inputProps={{ 'aria-label': 'Ratings file' }}
        >
          {(props) => (
            <Button variant="default" loading={importing.isPending} {...props}>
              Import ratings
            </Button>
          )}
        </FileButton>
      </Group>
      <Problem error={starting.error} />
      <Problem error={importing.error} />
      {batch && (
        <Text size="sm" role="status">
          Stored {counted(batch.ratings, 'rating')} of {counted(batch.clips, 'clip')}.
          {batch.ignoredColumns.length > 0 &&
            ` Ignored columns: ${batch.ignoredColumns.join(', ')}.`}
          {batch.skippedRows.length > 0 &&
            ` Rows taken for headings: ${batch.skippedRows.join(', ')}.`}
        </Text>
      )}
    </Panel>
  );
}
