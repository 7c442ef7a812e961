import type { IncomingMessage } from 'node:http';
import type { Readable } from 'node:stream';
import busboy from 'busboy';
import type { Access } from '../access.ts';
import { AwsError } from '../aws-error.ts';
import type { Exchange } from '../http.ts';
import type { Bucket } from './bucket.ts';
import { requireOnObject, setVersionHeaders, storedHeaders } from './call.ts';
import { checkPostPolicy, type SizeRange } from './post-policy.ts';

/** S3's limit on all that comes before the file. */
const MAX_FIELD_BYTES = 20 * 1024;

interface Form {
  fields: Map<string, string>;
  file: Readable;
}

/** An upload by presigned POST. */
export async function postObject(
  exchange: Exchange,
  bucket: Bucket,
  access: Access,
): Promise<void> {
  const { fields, file } = await readUpToFile(exchange.request);
  const field = (name: string): string => fields.get(name) ?? '';
  const caller = access.ofPostPolicy(
    field('policy'),
    field('x-amz-credential'),
    field('x-amz-signature'),
  );
  const size = checkPostPolicy(fields.set('bucket', bucket.spec.name), Date.now());
  const call = { ...exchange, caller, bucket, key: field('key') };
  requireOnObject(call, 'PutObject');
  const declaredBytes = Number(exchange.request.headers['content-length']);
  if (declaredBytes > size.maxBytes + MAX_FIELD_BYTES) throw tooLarge(size);
  const { id, blob } = await bucket.put(call.key, {
    via: 'Post',
    chunks: within(size, file),
    headers: storedHeaders(fields),
  });
  setVersionHeaders(call, id, blob);
  exchange.response.writeHead(204).end();
}

/** As on S3, fields that follow the file are ignored. */
function readUpToFile(request: IncomingMessage): Promise<Form> {
  return new Promise<Form>((resolve, reject) => {
    const fields = new Map<string, string>();
    const limits = { fieldSize: MAX_FIELD_BYTES, fields: 50, files: 1 };
    const parser = busboy({ headers: request.headers, limits })
      .on('field', (name, value) => fields.set(name.toLowerCase(), value))
      .on('file', (name, file) => {
        file.on('error', reject);
        if (name.toLowerCase() === 'file') resolve({ fields: new Map(fields), file });
        else reject(new Error('The file must be in a field named "file".'));
      })
      .on('error', reject)
      .on('close', () => reject(new Error('The form has no file.')));
    request.on('error', (error) => parser.destroy(error)).pipe(parser);
  }).catch((error: Error) => {
    throw malformed(error);
  });
}

async function* within(size: SizeRange, file: Readable): AsyncGenerator<Buffer> {
  let bytes = 0;
  try {
    for await (const chunk of file) {
      bytes += chunk.length;
      if (bytes > size.maxBytes) break;
      yield chunk;
    }
  } catch (error) {
    throw malformed(error as Error);
  }
  if (bytes > size.maxBytes) throw tooLarge(size);
  if (bytes < size.minBytes) {
    throw new AwsError(400, 'EntityTooSmall', `The file has fewer than ${size.minBytes} bytes.`);
  }
}

function tooLarge({ maxBytes }: SizeRange): AwsError {
  return new AwsError(400, 'EntityTooLarge', `The file has more than ${maxBytes} bytes.`);
}

function malformed({ message }: Error): AwsError {
  return new AwsError(400, 'MalformedPOSTRequest', message);
}
