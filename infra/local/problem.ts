import { randomUUID } from 'node:crypto';
import { STATUS_CODES } from 'node:http';
import type { DemeanorError } from '../../shared/errors.ts';
import { type Exchange, send } from './http.ts';

/** Answers a request that reached no handler, in the form of the API's own errors. */
export function sendProblem({ response }: Exchange, error: DemeanorError): void {
  const { status, code, message: detail } = error;
  const problem = { title: STATUS_CODES[status], status, code, detail, requestId: randomUUID() };
  send(response, status, 'application/problem+json', JSON.stringify(problem));
}
