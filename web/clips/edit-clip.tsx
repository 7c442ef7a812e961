import { Button, TextInput } from '@mantine/core';
import { useDisclosure, useInputState } from '@mantine/hooks';
import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import type { Clip } from '../../functions/contract/client.ts';
import { Dialog } from '../parts/dialog.tsx';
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
      <Dialog isOpen={isOpen} onClose={close} title="Name and speakers">
        <Correction clip={clip} onDone={close} />
      </Dialog>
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
      // The API numbers speakers by channel where each has their own, and otherwise by voice.
      const by = new Set(voices.map((it) => it.channel)).size < voices.length ? 'voice' : 'channel';
      const numbered = voices.map((voice, i) => [voice[by], given[i]]);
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
