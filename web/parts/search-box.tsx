import { TextInput } from '@mantine/core';
import { useDebouncedCallback } from '@mantine/hooks';
import { MagnifyingGlassIcon } from '@radix-ui/react-icons';

export const TYPING_PAUSE_MILLISECONDS = 250;

export function SearchBox({ label, onSearch }: { label: string; onSearch(text: string): void }) {
  const search = useDebouncedCallback(onSearch, TYPING_PAUSE_MILLISECONDS);
  return (
    <TextInput
      type="search"
      aria-label={label}
      placeholder={label}
      leftSection={<MagnifyingGlassIcon aria-hidden />}
      onChange={({ target }) => search(target.value.trim())}
    />
  );
}
