import { pipeline } from 'node:stream/promises';
import parseRange from 'range-parser';
import { bucketArn } from '../arns.ts';
import { AwsError } from '../aws-error.ts';
import { requireOnObject, type S3Call, setVersionHeaders } from './call.ts';

const OVERRIDABLE_HEADERS = ['cache-control', 'content-disposition', 'content-type'];

/** GetObject and HeadObject. */
export async function readObject(call: S3Call): Promise<void> {
  const { bucket, query, response } = call;
  const versionId = query.get('versionId') ?? undefined;
  requireOnObject(call, 'GetObject', versionId);
  const versions = await bucket.versions(call.key);
  const version = versionId ? versions.find(({ id }) => id === versionId) : versions[0];
  if (!version?.blob) throw missing(call, versionId);
  const { size } = version.blob;
  const range = rangeOf(call, size);
  const file = await bucket.blobs.open(version.blob.id).catch((error: NodeJS.ErrnoException) => {
    throw error.code === 'ENOENT' ? missing(call, versionId) : error;
  });
  try {
    const overrides = OVERRIDABLE_HEADERS.map((name) => [name, query.get(`response-${name}`)]);
    setVersionHeaders(call, version.id, version.blob);
    response.writeHead(range ? 206 : 200, {
      ...version.headers,
      ...Object.fromEntries(overrides.filter(([, value]) => value !== null)),
      ...(range && { 'content-range': `bytes ${range.start}-${range.end}/${size}` }),
      'content-length': range ? range.end - range.start + 1 : size,
      'accept-ranges': 'bytes',
      'last-modified': new Date(version.modifiedMs).toUTCString(),
      // Locally objects share the console's origin, so an upload must never run as a page.
      'content-security-policy': "default-src 'none'; media-src 'self'",
      'x-content-type-options': 'nosniff',
    });
    if (call.method === 'HEAD') response.end();
    else await pipeline(file.createReadStream({ ...range, highWaterMark: 2 ** 18 }), response);
  } finally {
    await file.close();
  }
}

/** S3 ignores a Range header that is malformed or asks for several ranges. */
function rangeOf({ request }: S3Call, size: number): parseRange.Range | undefined {
  const ranges = parseRange(size, request.headers.range ?? '');
  if (ranges === -1) throw new AwsError(416, 'InvalidRange', 'The range is not satisfiable.');
  return ranges !== -2 && ranges.length === 1 ? ranges[0] : undefined;
}

/** S3 admits that an object is missing only to those who may list the bucket. */
function missing({ caller, bucket }: S3Call, versionId?: string): AwsError {
  caller.require('s3:ListBucket', bucketArn(bucket.spec.name));
  return new AwsError(404, versionId ? 'NoSuchVersion' : 'NoSuchKey', 'There is no such object.');
}
