import { median } from '../../shared/statistics.ts';

/** Each job's median time in milliseconds. The jobs take turns, so that they share any noise. */
export async function medianTimes(rounds: number, jobs: ((round: number) => unknown)[]) {
  const warmUp = Math.ceil(rounds / 2);
  const times = jobs.map((): number[] => []);
  for (let round = 0; round < warmUp + rounds; round++) {
    for (const [index, job] of jobs.entries()) {
      const start = performance.now();
      await job(round);
      if (round >= warmUp) times[index].push(performance.now() - start);
    }
  }
  return times.map(median);
}

export const ms = (milliseconds: number) => `${milliseconds.toFixed(1)} ms`;
