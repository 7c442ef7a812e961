import { randomUUID } from 'node:crypto';
import { maxHeaderSize, STATUS_CODES } from 'node:http';
import type { Duplex } from 'node:stream';
import { DemeanorError } from '../../shared/errors.ts';
import { type Exchange, send } from './http.ts';

const PROBLEM_TYPE = 'application/problem+json';
/** How long a refused client may go on sending before it reads the answer. */
const LINGER_MS = 5000;

const UNPARSED: Record<string, string> = {
  HPE_INVALID_URL: 'The URL holds a raw accent or control character. Percent-encode it as UTF-8.',
  HPE_INVALID_CONSTANT: 'The URL holds a raw space. Percent-encode it as %20.',
  HPE_HEADER_OVERFLOW: `The URL and headers hold more than ${maxHeaderSize} bytes.`,
};

function problemOf({ status, code, message: detail }: DemeanorError): string {
  return JSON.stringify({
    title: STATUS_CODES[status],
    status,
    code,
    detail,
    requestId: randomUUID(),
  });
}

/** Answers a request that reached no handler, in the form of the API's own errors. */
export function sendProblem({ response }: Exchange, error: DemeanorError): void {
  send(response, error.status, PROBLEM_TYPE, problemOf(error));
}

/** Node's parser refuses an accent that curl was given raw in a query, and would not say why. */
export function refuseUnparsed(error: NodeJS.ErrnoException, socket: Duplex): void {
  // Each further chunk of the same request fails again.
  if (socket.writableEnded) return;
  const cause = UNPARSED[error.code ?? ''];
  if (!cause) return void socket.destroy();
  const body = problemOf(new DemeanorError('invalid_request', cause));
  const head = `content-type: ${PROBLEM_TYPE}\r\ncontent-length: ${body.length}\r\nconnection: close`;
  socket.end(`HTTP/1.1 400 Bad Request\r\n${head}\r\n\r\n${body}`);
  setTimeout(() => socket.destroy(), LINGER_MS).unref();
}
