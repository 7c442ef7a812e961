import { Button, Group, Stack, Text } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Dialog } from './dialog.tsx';
import { Problem } from './states.tsx';

interface Props {
  label: string;
  question: string;
  /** What will happen. */
  children: ReactNode;
  action(): Promise<unknown>;
  onDone?(): void;
  colour?: string;
  size?: string;
}

/** A button that asks before it acts. */
export function Confirm({
  label,
  question,
  children,
  action,
  onDone,
  colour = 'red',
  size,
}: Props) {
  const [isOpen, { open, close }] = useDisclosure();
  const change = useMutation({
    mutationFn: action,
    onSuccess() {
      close();
      onDone?.();
    },
  });
  return (
    <>
      <Button variant="default" size={size} onClick={open}>
        {label}
      </Button>
      <Dialog isOpen={isOpen} onClose={close} title={question}>
        <Stack>
          <Text size="sm">{children}</Text>
          <Problem error={change.error} />
          <Group justify="flex-end">
            <Button variant="default" onClick={close} data-autofocus>
              Cancel
            </Button>
            <Button color={colour} loading={change.isPending} onClick={() => change.mutate()}>
              {label}
            </Button>
          </Group>
        </Stack>
      </Dialog>
    </>
  );
}
