import { Button, Modal, TextInput } from '@mantine/core';
import { useDisclosure, useInputState } from '@mantine/hooks';
import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import type { Clip } from '../../functions/contract/client.ts';
import { Form } from '../parts/form.tsx';
import { Problem } from '../parts/states.tsx';
import { client } from '../service/session.ts';

export function EditClip({ clip }: { clip: Clip }) {
  const [isOpen, { open, close }] = useDisclosure();
  return (
    <>
      <Button variant="default" onClick={open}>
        Edit
      </Button>
      <Modal opened={isOpen} onClose={close} title="Name and speakers">
        <Correction clip={clip} onDone={close} />
      </Modal>
    </>
  );
}

function Correction({ clip, onDone }: { clip: Clip; onDone(): void }) {
  const voices = clip.analysis?.voices ?? [];
  const [name, setName] = useInputState(clip.name ?? '');
  const [speakers, setSpeakers] = useState(voices.map(({ speaker }) => speaker ?? ''));
  const saving = useMutation({
    mutationFn() {
      const given = speakers.map((speaker) => speaker.trim() || null);
      // Speakers are numbered by channel or, where all share one, by who speaks first.
      const isOneChannel = voices.every(({ channel }) => channel === voices[0].channel);
      const numbered = voices.map(({ channel }, i) => [isOneChannel ? i : channel, given[i]]);
      const who =
        voices.length === 1 ? { speaker: given[0] } : { speakers: Object.fromEntries(numbered) };
      const body = { name: name.trim() || null, ...who };
      return client.correctClip({ params: { id: clip.id }, body });
    },
    onSuccess: onDone,
  });
  return (
    <Form onSubmit={saving.mutate}>
      <TextInput label="Name" value={name} onChange={setName} data-autofocus />
      {voices.map(({ voice }, index) => (
        <TextInput
          key={voice}
          label={voices.length === 1 ? 'Speaker' : `Speaker of voice ${voice + 1}`}
          value={speakers[index]}
          onChange={({ target }) => setSpeakers(speakers.with(index, target.value))}
        />
      ))}
      <Problem error={saving.error} />
      <Button type="submit" loading={saving.isPending}>
        Save
      </Button>
    </Form>
  );
}
