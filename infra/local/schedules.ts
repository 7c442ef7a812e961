import { Cron } from 'croner';
import type { Journal } from './journal.ts';
import type { ScheduleSpec } from './specs.ts';

const UNIT_MS: Record<string, number> = { minute: 60_000, hour: 3_600_000, day: 86_400_000 };

/** When an EventBridge Scheduler expression is next due, in milliseconds since the epoch. */
export function nextDueMs({ expression, timezone }: ScheduleSpec, afterMs: number): number {
  const rate = /^rate\((\d+) (minute|hour|day)s?\)$/.exec(expression);
  if (rate) return afterMs + Number(rate[1]) * UNIT_MS[rate[2]];
  const fields = /^cron\((.+)\)$/.exec(expression)?.[1];
  if (!fields) throw new Error(`The schedule ${expression} does not run locally`);
  // AWS has no field for seconds, and counts weekdays from Sunday as 1.
  const cron = new Cron(`0 ${fields.replaceAll('?', '*')}`, {
    timezone,
    alternativeWeekdays: true,
  });
  return cron.nextRun(new Date(afterMs))?.getTime() ?? Infinity;
}

/**
 * Fires the schedules that have come due. One missed while the machine was off fires once, so a
 * laptop still trains. A rate also fires at each start, with `restarted` in its input: whoever
 * held a claim on some work is gone.
 */
export async function fireDueSchedules(
  schedules: ScheduleSpec[],
  journal: Journal,
  moment: { nowMs: number; isStart: boolean },
  fire: (schedule: ScheduleSpec) => Promise<unknown>,
): Promise<void> {
  for (const schedule of schedules) {
    const key = `schedule/${schedule.name}`;
    const lastMs = await journal.read<number>(key);
    const restarted = moment.isStart && schedule.expression.startsWith('rate(');
    const isDue =
      restarted || (lastMs !== undefined && nextDueMs(schedule, lastMs) <= moment.nowMs);
    if (isDue) {
      const input = { ...JSON.parse(schedule.input), ...(restarted && { restarted }) };
      await fire({ ...schedule, input: JSON.stringify(input) });
    }
    if (isDue || lastMs === undefined) {
      await journal.commit([{ type: 'put', key, value: moment.nowMs }]);
    }
  }
}
