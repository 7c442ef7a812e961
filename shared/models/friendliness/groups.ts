import { figure, mean } from '../../statistics.ts';
import { groupsOf } from '../traits/groups.ts';
import type { Hearing } from './hear.ts';
import type { FriendlinessHeldOut } from './held-out.ts';

/** The voices that share one value of a column such as `sex`. */
export interface GroupRow {
  group: string;
  value: string;
  clips: number;
  speakers: number;
  accuracy: number | null;
  /** The mean degree, 0..10, from the model and, where they rated it, from listeners. */
  degree: Beside;
  /** The mean share of happiness less that of anger. */
  happinessLessAnger: Beside;
}

interface Beside {
  predicted: number | null;
  observed: number | null;
}

export function groupRows(voices: (FriendlinessHeldOut & { isRight: boolean })[]): GroupRow[] {
  const columns = [...new Set(voices.flatMap(({ groups }) => Object.keys(groups)))].sort();
  return columns.flatMap((group) =>
    groupsOf(voices, group).map(({ value, trials, speakers }) => {
      const beside = (read: (heard: Partial<Hearing>) => number): Beside => {
        const meanOf = (side: keyof Beside) =>
          figure(mean(trials.map((voice) => read(voice[side])).filter(Number.isFinite)));
        return { predicted: meanOf('predicted'), observed: meanOf('observed') };
      };
      return {
        group,
        value,
        clips: trials.length,
        speakers,
        accuracy: figure(mean(trials.map(({ isRight }) => Number(isRight)))),
        degree: beside(({ friendliness = Number.NaN }) => 10 * friendliness),
        happinessLessAnger: beside(
          ({ happiness = Number.NaN, anger = Number.NaN }) => happiness - anger,
        ),
      };
    }),
  );
}
