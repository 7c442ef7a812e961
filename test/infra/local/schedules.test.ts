import { expect, it, onTestFinished } from 'vitest';
import { Journal } from '../../../infra/local/journal.ts';
import { fireDueSchedules, nextDueMs } from '../../../infra/local/schedules.ts';
import { temporaryFolder } from '../../support/temporary.ts';

const scheduleOf = (expression, timezone = 'UTC') => ({
  name: 'Job',
  expression,
  timezone,
  targetArn: '',
  input: '{}',
});

it.each([
  ['rate(1 minute)', 'UTC', '2026-07-01T12:01:00Z'],
  ['rate(2 hours)', 'UTC', '2026-07-01T14:00:00Z'],
  ['cron(0 3 * * ? *)', 'UTC', '2026-07-02T03:00:00Z'],
  ['cron(0 3 * * ? *)', 'Europe/Paris', '2026-07-02T01:00:00Z'],
  ['cron(30 2 ? * 1 *)', 'UTC', '2026-07-05T02:30:00Z'],
])('%s in %s, from a Wednesday noon, is due at %s', (expression, timezone, due) => {
  expect(nextDueMs(scheduleOf(expression, timezone), Date.parse('2026-07-01T12:00:00Z'))).toBe(
    Date.parse(due),
  );
});

it('fires a nightly job once a night, and once for all the nights that were missed', async () => {
  const journal = await Journal.open(temporaryFolder());
  onTestFinished(() => journal.close());
  const fired = [];
  for (const time of ['01T12:00', '02T02:59', '02T03:00', '02T03:01', '09T10:00', '09T10:01']) {
    const moment = { nowMs: Date.parse(`2026-07-${time}:00Z`), isStart: true };
    await fireDueSchedules([scheduleOf('cron(0 3 * * ? *)')], journal, moment, async () =>
      fired.push(time),
    );
  }
  expect(fired).toEqual(['02T03:00', '09T10:00']);
});
