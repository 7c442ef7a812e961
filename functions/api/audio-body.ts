import { DemeanorError } from '../../shared/errors.ts';

/** The audio that a request carries. */
export function audioIn(request: {
  bytes: Uint8Array;
  contentType: string;
  sentAsText: boolean;
}): Uint8Array {
  if (!request.sentAsText) return request.bytes;
  throw new DemeanorError(
    'invalid_request',
    `The body was sent as ${request.contentType}, which the gateway turns into UTF-8 text, and that destroys audio. Send it as application/octet-stream or as an audio type.`,
  );
}
