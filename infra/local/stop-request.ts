import { once } from 'node:events';
import { setInterval as every } from 'node:timers/promises';

/** What `npm start` and `npx demeanor` have a shell run in the foreground. */
const OUR_NPM_SCRIPT = /^(['"]?demeanor['"]?|node dist\/cli\/main\.js)( [^&]*)?$/;
const POLL_MS = 200;

/** Resolves when the user asks this process to end. */
export function stopRequested(): Promise<unknown> {
  const signals: Promise<unknown>[] = ['SIGINT', 'SIGTERM'].map((name) => once(process, name));
  const isUnderNpm = OUR_NPM_SCRIPT.test(process.env.npm_lifecycle_script ?? '');
  return Promise.race(isUnderNpm ? [...signals, parentEnded()] : signals);
}

/** npm passes a signal to its shell, which ends without passing it on and would leave us running. */
async function parentEnded(): Promise<void> {
  for await (const parent of every(POLL_MS, process.ppid, { ref: false })) {
    if (process.ppid !== parent) return;
  }
}
