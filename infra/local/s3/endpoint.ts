import { unescape as decode } from 'node:querystring';
import type { Access } from '../access.ts';
import { AwsError } from '../aws-error.ts';
import type { Exchange } from '../http.ts';
import type { Bucket } from './bucket.ts';
import type { S3Call } from './call.ts';
import { listObjects, listVersions } from './list.ts';
import { postObject } from './post.ts';
import { readObject } from './read.ts';
import { deleteObject, deleteObjects, putObject } from './write.ts';

type Operation = (call: S3Call) => Promise<void>;

const OBJECT_OPERATIONS: Record<string, Operation> = {
  GET: readObject,
  HEAD: readObject,
  PUT: putObject,
  DELETE: deleteObject,
};

/** Parameters that would change a call's meaning, were they ignored. */
const UNSUPPORTED_PARAMETERS = ['acl', 'delimiter', 'start-after', 'tagging', 'uploadId'];

/** S3 in path style, for the calls that the handlers make. `segments` are the bucket and the key. */
export async function answerS3(
  exchange: Exchange,
  [name, ...segments]: string[],
  buckets: Bucket[],
  access: Access,
): Promise<void> {
  const bucket = buckets.find(({ spec }) => spec.name === name);
  if (!bucket) throw new AwsError(404, 'NoSuchBucket', 'There is no such bucket.');
  const key = decode(segments.join('/'));
  if (exchange.method === 'POST' && !key && !exchange.rawQuery) {
    return postObject(exchange, bucket, access);
  }
  const payloadHash = String(
    exchange.request.headers['x-amz-content-sha256'] ?? 'UNSIGNED-PAYLOAD',
  );
  const caller = access.ofRequest(exchange, payloadHash);
  const operation = operationOf(exchange, key);
  if (!operation || payloadHash.startsWith('STREAMING-')) {
    throw new AwsError(501, 'NotImplemented', 'This call to S3 does not run locally.');
  }
  return operation({ ...exchange, caller, bucket, key });
}

function operationOf({ method, query, request }: Exchange, key: string): Operation | undefined {
  if (UNSUPPORTED_PARAMETERS.some((name) => query.has(name))) return undefined;
  if (request.headers['x-amz-copy-source']) return undefined;
  if (key) return OBJECT_OPERATIONS[method];
  if (method === 'POST' && query.has('delete')) return deleteObjects;
  if (method === 'GET' && query.has('versions')) return listVersions;
  if (method === 'GET' && query.has('list-type')) return listObjects;
  return undefined;
}
