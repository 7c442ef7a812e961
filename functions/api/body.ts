import type { APIGatewayProxyEventV2 } from 'aws-lambda';
import { DemeanorError } from '../../shared/errors.ts';
import { LIMITS } from '../../shared/limits.ts';

export interface Body {
  bytes: Uint8Array;
  /** Lower case, without parameters. */
  contentType: string;
  sentAsText: boolean;
  fileName?: string;
  /** A form's other fields. */
  fields: [string, string][];
}

/** The request's bytes or, where they are a form, those of its one file. */
export async function readBody(event: APIGatewayProxyEventV2): Promise<Body> {
  const header = event.headers['content-type'] ?? '';
  const bytes = Buffer.from(event.body ?? '', event.isBase64Encoded ? 'base64' : 'utf8');
  const contentType = mediaTypeIn(header);
  const body =
    contentType === 'multipart/form-data'
      ? await readForm(bytes, header)
      : { bytes, contentType, fields: [] };
  const sentAsText = !event.isBase64Encoded && bytes.length > 0;
  if (body.bytes.length > LIMITS.bodyBytes) {
    throw new DemeanorError(
      'too_large',
      `The body has ${body.bytes.length} bytes; the limit is ${LIMITS.bodyBytes}. Larger recordings go through POST /v1/uploads.`,
    );
  }
  return { ...body, sentAsText };
}

function mediaTypeIn(header: string): string {
  return header.split(';')[0].trim().toLowerCase();
}

async function readForm(
  bytes: Buffer<ArrayBuffer>,
  header: string,
): Promise<Omit<Body, 'sentAsText'>> {
  const form = await new Response(bytes, { headers: { 'content-type': header } })
    .formData()
    .catch(() => {
      throw new DemeanorError('invalid_request', 'The body is not valid multipart/form-data.');
    });
  const files = [...form.values()].filter((value) => typeof value !== 'string');
  if (files.length !== 1) {
    throw new DemeanorError(
      'invalid_request',
      `The form has ${files.length} files; it must have one, as in curl -F file=@clip.wav.`,
    );
  }
  return {
    bytes: new Uint8Array(await files[0].arrayBuffer()),
    contentType: mediaTypeIn(files[0].type),
    // A browser calls a Blob that has no name "blob".
    fileName: files[0].name === 'blob' ? undefined : files[0].name,
    fields: [...form].filter((field): field is [string, string] => typeof field[1] === 'string'),
  };
}

/** Undefined for an empty body. */
export function parseJson(bytes: Uint8Array): unknown {
  if (bytes.length === 0) return undefined;
  try {
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch (error) {
    throw new DemeanorError('invalid_request', `The body is not JSON: ${(error as Error).message}`);
  }
}
