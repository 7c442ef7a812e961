import { STATUS_CODES } from 'node:http';
import { DemeanorError } from '../../shared/errors.ts';
import type { Problem } from '../contract/problem.ts';
import { isThrottling } from '../storage/faults.ts';
import { Reply } from './reply.ts';

const HEADERS: Record<number, Record<string, string>> = {
  401: { 'www-authenticate': 'Bearer' },
  429: { 'retry-after': '1' },
};

/** What the caller is told of an error. A fault's own message stays in the log. */
export function refusalFor(error: unknown): DemeanorError {
  if (error instanceof DemeanorError) return error;
  if (isThrottling(error)) {
    return new DemeanorError('throttled', 'Storage is too busy. Try again shortly.');
  }
  return new DemeanorError(
    'internal_error',
    'The service failed. Its log has the cause, under this request id.',
  );
}

export function problemReply(refusal: DemeanorError, requestId: string): Reply {
  const { status, code, message: detail } = refusal;
  const rows = 'problems' in refusal ? (refusal.problems as unknown[]) : undefined;
  const title = STATUS_CODES[status] ?? code;
  return Reply.json(status, { title, status, code, detail, requestId, rows } satisfies Problem, {
    'content-type': 'application/problem+json',
    ...HEADERS[status],
  });
}
