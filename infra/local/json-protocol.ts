import type { Access, Caller } from './access.ts';
import { AwsError } from './aws-error.ts';
import { type Exchange, readBody, send } from './http.ts';
import { sha256 } from './signature.ts';

/** DynamoDB's limit, the largest among the services that speak JSON. */
const MAX_REQUEST_BYTES = 16 * 2 ** 20;
const JSON_TYPE = 'application/x-amz-json-1.0';

export interface SignedCall {
  caller: Caller;
  /** Such as `PutItem`. */
  operation: string;
  body: string;
}

export async function readSignedCall(exchange: Exchange, access: Access): Promise<SignedCall> {
  const body = await readBody(exchange.request, MAX_REQUEST_BYTES);
  if (!body) throw new AwsError(413, 'RequestTooLargeException', 'The request is too large.');
  return {
    caller: access.ofRequest(exchange, sha256(body)),
    operation: String(exchange.request.headers['x-amz-target']).split('.')[1],
    body: body.toString(),
  };
}

export function sendResult({ response }: Exchange, result: unknown): void {
  send(response, 200, JSON_TYPE, JSON.stringify(result));
}

export function sendJsonError({ response }: Exchange, { status, name, message }: AwsError): void {
  send(response, status, JSON_TYPE, JSON.stringify({ __type: name, message }));
}
