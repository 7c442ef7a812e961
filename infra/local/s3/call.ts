import type { Caller } from '../access.ts';
import { bucketArn } from '../arns.ts';
import type { Exchange } from '../http.ts';
import type { Blob } from './blobs.ts';
import type { Bucket } from './bucket.ts';

/** A signed request to a bucket. `key` is empty where it concerns the bucket itself. */
export interface S3Call extends Exchange {
  caller: Caller;
  bucket: Bucket;
  key: string;
}

/** IAM has a second action for each call that names a version, such as `s3:GetObjectVersion`. */
export function requireOnObject(call: S3Call, action: string, versionId?: string): void {
  const resource = `${bucketArn(call.bucket.spec.name)}/${call.key}`;
  call.caller.require(`s3:${action}${versionId ? 'Version' : ''}`, resource);
}

export function etagOf(blob: Blob): string {
  return `"${blob.md5}"`;
}

export function setVersionHeaders({ response, bucket }: S3Call, id: string, blob: Blob): void {
  response.setHeader('etag', etagOf(blob));
  if (bucket.spec.versioned) response.setHeader('x-amz-version-id', id);
}

/** The headers, or a form's fields, that are stored with an object. */
export function storedHeaders(given: Iterable<[string, unknown]>): Record<string, string> {
  const kept = [...given].filter(([name]) => /^(content-type$|x-amz-meta-)/.test(name));
  return { 'content-type': 'binary/octet-stream', ...Object.fromEntries(kept) };
}
