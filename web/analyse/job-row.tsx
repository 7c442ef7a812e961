import { Button, Group, Progress, Stack, Text } from '@mantine/core';
import { percent } from '../parts/format.ts';
import { pathTo } from '../parts/links.ts';
import { TextLink } from '../parts/page.tsx';
import { Problem } from '../parts/states.tsx';
import { isUnderWay, type Job } from './use-jobs.ts';

interface Props {
  job: Job;
  isShown: boolean;
  onShow(): void;
  onRetry(): void;
  onCancel(): void;
}

export function JobRow({ job, isShown, onShow, onRetry, onCancel }: Props) {
  const { file, result, error, sent = 1 } = job;
  return (
    <Stack component="li" gap={4}>
      <Group gap="sm" fz="sm">
        <Text fw={isShown ? 650 : undefined} mr="auto">
          {file.name}
        </Text>
        <Text inherit c="dimmed" role="status">
          {statusOf(job)}
        </Text>
        {result?.clip && <TextLink to={pathTo('clips', result.clip)}>Open in Clips</TextLink>}
        {isUnderWay(job) && sent < 1 && (
          <Button variant="default" size="compact-sm" onClick={onCancel}>
            Cancel
          </Button>
        )}
        {result && !isShown && (
          <Button variant="light" size="compact-sm" onClick={onShow}>
            Show
          </Button>
        )}
      </Group>
      {isUnderWay(job) && job.hasStarted && (
        <Progress value={100 * sent} animated={sent === 1} aria-label={`Upload of ${file.name}`} />
      )}
      <Problem error={error} onRetry={onRetry} />
    </Stack>
  );
}

function statusOf({ result, error, hasStarted, sent = 1 }: Job): string {
  if (error) return 'Not analysed';
  if (result) return result.clip ? 'Kept' : 'Not kept';
  if (!hasStarted) return 'Waiting';
  return sent < 1 ? `Uploading, ${percent(sent)}` : 'Analysing';
}
