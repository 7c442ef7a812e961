import { useRef, useState } from 'react';

/** The personality paper's judges worked this long at a time, so as not to tire. */
export const SITTING_MINUTES = 30;

export interface Rest {
  isDue: boolean;
  /** Called between clips, so that a break never cuts into one. */
  check(): void;
  end(): void;
}

export function useRest(): Rest {
  const startedAt = useRef(Date.now());
  const [isDue, setDue] = useState(false);
  return {
    isDue,
    check: () => setDue(Date.now() - startedAt.current >= SITTING_MINUTES * 60_000),
    end() {
      startedAt.current = Date.now();
      setDue(false);
    },
  };
}
