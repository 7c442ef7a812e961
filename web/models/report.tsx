import { friendlinessFigures, traitFigures } from './figures.ts';
import { FriendlinessReport } from './friendliness-report.tsx';
import { TraitsReport } from './traits-report.tsx';

interface Props {
  traits?: unknown;
  friendliness?: unknown;
  agreement?: Record<string, number | null>;
}

/** Whichever figures a run's report or a model's card holds. */
export function Report({ agreement, ...given }: Props) {
  const traits = traitFigures.safeParse(given.traits).data;
  const friendliness = friendlinessFigures.safeParse(given.friendliness).data;
  return (
    <>
      {traits && <TraitsReport figures={traits} agreement={agreement} />}
      {friendliness && <FriendlinessReport figures={friendliness} />}
    </>
  );
}
