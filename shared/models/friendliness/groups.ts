import { mean } from '../../statistics.ts';
import { figureOf } from './figures.ts';
import type { Hearing } from './hear.ts';
import type { FriendlinessHeldOut } from './held-out.ts';

/** A value that fewer speakers share could be someone's name, and a report names nobody. */
const FEWEST_SPEAKERS = 2;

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

interface Case {
  voice: FriendlinessHeldOut;
  isRight: boolean;
}

export function groupRows(cases: readonly Case[]): GroupRow[] {
  const members = new Map<string, Case[]>();
  for (const each of cases) {
    for (const entry of Object.entries(each.voice.groups)) {
      const key = JSON.stringify(entry);
      if (!members.get(key)?.push(each)) members.set(key, [each]);
    }
  }
  return [...members.keys()].sort().flatMap((key) => {
    const [group, value] = JSON.parse(key);
    const own = members.get(key) as Case[];
    const speakers = new Set(own.map(({ voice }) => voice.speaker)).size;
    if (speakers < FEWEST_SPEAKERS) return [];
    const beside = (read: (heard: Partial<Hearing>) => number): Beside => {
      const meanOf = (side: keyof Beside) =>
        figureOf(mean(own.map(({ voice }) => read(voice[side])).filter(Number.isFinite)));
      return { predicted: meanOf('predicted'), observed: meanOf('observed') };
    };
    return {
      group,
      value,
      clips: own.length,
      speakers,
      accuracy: figureOf(mean(own.map(({ isRight }) => Number(isRight)))),
      degree: beside(({ friendliness = Number.NaN }) => 10 * friendliness),
      happinessLessAnger: beside(
        ({ happiness = Number.NaN, anger = Number.NaN }) => happiness - anger,
      ),
    };
  });
}
