import { useLocalStorage } from '@mantine/hooks';
import type { Answers } from '../../functions/contract/client.ts';
import type { ListeningTask } from '../../functions/contract/listening.ts';

/** Where a rater is. The service knows what they have rated; this device knows the rest. */
export interface Place {
  task?: ListeningTask;
  /** Answers that are not yet saved. */
  draft?: { clip: string; answers: Answers };
}

export function usePlace(keyId: string): [Place, (place: Place) => void] {
  const [place, setPlace] = useLocalStorage<Place>({
    key: `demeanor.1.place.${keyId}`,
    defaultValue: {},
    getInitialValueInEffect: false,
    sync: false,
  });
  return [place, setPlace];
}
