import { Checkbox, Group, NativeSelect, SimpleGrid, Text, TextInput } from '@mantine/core';
import { Dropzone } from '@mantine/dropzone';
import { UploadIcon } from '@radix-ui/react-icons';
import { LIMITS } from '../../functions/contract/client.ts';
import { counted } from '../parts/format.ts';
import { Note, Panel } from '../parts/page.tsx';
import { Recorder } from './recorder.tsx';
import type { Choices } from './run-job.ts';

const VOICE_COUNTS = [
  { value: '', label: 'Count the voices for me' },
  ...Array.from({ length: LIMITS.voices }, (_, i) => ({
    value: String(i + 1),
    label: counted(i + 1, 'voice'),
  })),
];

interface Props {
  choices: Choices;
  onChoose(change: Partial<Choices>): void;
  onAdd(files: File[]): void;
}

/** Where files are dropped and speech is recorded. */
export function Intake({ choices: { keep, speaker, voices }, onChoose, onAdd }: Props) {
  return (
    <Panel>
      <SimpleGrid cols={{ base: 1, md: 2 }}>
        <Dropzone onDrop={onAdd} p="sm" inputProps={{ 'aria-label': 'Audio files' }}>
          <Group wrap="nowrap">
            <UploadIcon aria-hidden width={24} height={24} style={{ flex: 'none' }} />
            <div>
              <Text fw={600}>Drop recordings here, or choose files</Text>
              <Note>Audio or video, up to {LIMITS.fileSeconds / 3600} hours each.</Note>
            </div>
          </Group>
        </Dropzone>
        <Recorder onRecorded={(file) => onAdd([file])} />
      </SimpleGrid>
      <Group gap="sm">
        <Checkbox
          label="Keep in Clips"
          checked={keep}
          onChange={({ target }) => onChoose({ keep: target.checked })}
        />
        <TextInput
          size="xs"
          aria-label="Speaker"
          placeholder="Speaker (optional)"
          maxLength={LIMITS.speakerIdLength}
          disabled={!keep}
          value={speaker}
          onChange={({ target }) => onChoose({ speaker: target.value })}
        />
        <NativeSelect
          size="xs"
          aria-label="Number of voices"
          data={VOICE_COUNTS}
          value={voices ?? ''}
          onChange={({ target }) => onChoose({ voices: Number(target.value) || undefined })}
        />
      </Group>
    </Panel>
  );
}
