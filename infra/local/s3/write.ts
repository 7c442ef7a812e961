import { createHash } from 'node:crypto';
import { text } from 'node:stream/consumers';
import { XMLParser } from 'fast-xml-parser';
import { AwsError } from '../aws-error.ts';
import { chunksOf } from '../http.ts';
import { requireOnObject, type S3Call, setVersionHeaders, storedHeaders } from './call.ts';
import { sendXml } from './xml.ts';

const MAX_KEYS_DELETED = 1000;

const parser = new XMLParser({
  parseTagValue: false,
  trimValues: false,
  isArray: (name) => name === 'Object',
});

interface DeleteRequest {
  Delete: { Object?: { Key: string; VersionId?: string }[]; Quiet?: string };
}

export async function putObject(call: S3Call): Promise<void> {
  const { headers } = call.request;
  requireOnObject(call, 'PutObject');
  const { id, blob } = await call.bucket.put(call.key, {
    via: 'Put',
    chunks: signedChunks(call),
    headers: storedHeaders(Object.entries(headers)),
    onlyIfAbsent: headers['if-none-match'] === '*',
  });
  setVersionHeaders(call, id, blob);
  call.response.end();
}

export async function deleteObject(call: S3Call): Promise<void> {
  const versionId = call.query.get('versionId') ?? undefined;
  requireOnObject(call, 'DeleteObject', versionId);
  await call.bucket.delete(call.key, versionId);
  call.response.writeHead(204).end();
}

export async function deleteObjects(call: S3Call): Promise<void> {
  const { Delete }: DeleteRequest = parser.parse(await text(signedChunks(call)));
  const objects = Delete.Object ?? [];
  if (objects.length === 0 || objects.length > MAX_KEYS_DELETED) {
    throw new AwsError(400, 'MalformedXML', `Name 1 to ${MAX_KEYS_DELETED} objects.`);
  }
  for (const it of objects) requireOnObject({ ...call, key: it.Key }, 'DeleteObject', it.VersionId);
  await Promise.all(objects.map(({ Key, VersionId }) => call.bucket.delete(Key, VersionId)));
  sendXml(call, { DeleteResult: { Deleted: Delete.Quiet === 'true' ? [] : objects } });
}

/** The body, which fails at its end unless it is the one that was signed. */
async function* signedChunks({ request }: S3Call): AsyncGenerator<Buffer> {
  const signed = request.headers['x-amz-content-sha256'] ?? 'UNSIGNED-PAYLOAD';
  const hash = createHash('sha256');
  for await (const chunk of chunksOf(request)) {
    hash.update(chunk);
    yield chunk;
  }
  if (signed !== 'UNSIGNED-PAYLOAD' && signed !== hash.digest('hex')) {
    throw new AwsError(400, 'XAmzContentSHA256Mismatch', 'The body is not the one signed.');
  }
}
