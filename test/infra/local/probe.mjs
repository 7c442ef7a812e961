import { appendFileSync, existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

/** A handler that shows what it was given, and misbehaves on request. */
export async function handler(event) {
  const { CALLS, GATE } = process.env;
  appendFileSync(CALLS, `${JSON.stringify(event)}\n`);
  const wish = event.wish ?? event.queryStringParameters?.wish;
  if (wish === 'throw') throw new RangeError('as wished');
  if (wish === 'exit') process.exit(3);
  if (wish === 'grow') return 'x'.repeat(300_000);
  while (wish === 'spin');
  while (wish === 'wait' && !existsSync(GATE)) await sleep(10);
  if (!event.routeKey) return event;
  return { statusCode: 200, body: JSON.stringify({ event, env: process.env }) };
}
