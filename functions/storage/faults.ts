import { DemeanorError } from '../../shared/errors.ts';

const THROTTLING = /Throttl|ThroughputExceeded|RequestLimitExceeded|TooManyRequests|SlowDown/;

/** Whether AWS asked us to slow down, even after the SDK's own retries. */
export function isThrottling(error: unknown): boolean {
  if (error instanceof DemeanorError) return error.code === 'throttled';
  return error instanceof Error && THROTTLING.test(error.name);
}

/** Whether an error comes from storage or the way to it, and so says nothing about the clip. */
export function isStorageFault(error: unknown): boolean {
  return isThrottling(error) || (error instanceof Error && '$metadata' in error);
}
