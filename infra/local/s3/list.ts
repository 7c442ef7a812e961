import { bucketArn } from '../arns.ts';
import type { Range } from '../journal.ts';
import type { Version } from './bucket.ts';
import { etagOf, type S3Call } from './call.ts';
import { sendXml } from './xml.ts';

const MAX_KEYS = 1000;

/** ListObjectsV2, without delimiters. */
export async function listObjects(call: S3Call): Promise<void> {
  const { prefix, maxKeys, common } = begin(call, 's3:ListBucket');
  const token = call.query.get('continuation-token');
  const after = token ? Buffer.from(token, 'base64url').toString() : '';
  const found = [];
  for await (const [key, [latest]] of call.bucket.list(prefix, rangeFrom(after, prefix))) {
    if (key !== after && latest.blob && found.push(entryOf(key, latest)) > maxKeys) break;
  }
  const Contents = found.slice(0, maxKeys);
  const last = found.length > maxKeys ? Contents.at(-1) : undefined;
  sendXml(call, {
    ListBucketResult: {
      ...common,
      KeyCount: Contents.length,
      IsTruncated: last !== undefined,
      NextContinuationToken: last && Buffer.from(last.Key).toString('base64url'),
      Contents,
    },
  });
}

export async function listVersions(call: S3Call): Promise<void> {
  const { prefix, maxKeys, common } = begin(call, 's3:ListBucketVersions');
  const keyMarker = call.query.get('key-marker') ?? '';
  const versionMarker = call.query.get('version-id-marker');
  const found = [];
  for await (const [key, versions] of call.bucket.list(prefix, rangeFrom(keyMarker, prefix))) {
    if (key === keyMarker && !versionMarker) continue;
    const first = key === keyMarker ? versions.findIndex(({ id }) => id === versionMarker) + 1 : 0;
    for (const version of versions.slice(first)) {
      const IsLatest = version === versions[0];
      found.push({ ...entryOf(key, version), VersionId: version.id, IsLatest });
    }
    if (found.length > maxKeys) break;
  }
  const page = found.slice(0, maxKeys);
  const last = found.length > maxKeys ? page.at(-1) : undefined;
  sendXml(call, {
    ListVersionsResult: {
      ...common,
      IsTruncated: last !== undefined,
      NextKeyMarker: last?.Key,
      NextVersionIdMarker: last?.VersionId,
      Version: page.filter(({ ETag }) => ETag),
      DeleteMarker: page.filter(({ ETag }) => !ETag),
    },
  });
}

function begin(call: S3Call, action: string): { prefix: string; maxKeys: number; common: object } {
  const { name } = call.bucket.spec;
  call.caller.require(action, bucketArn(name));
  const prefix = call.query.get('prefix') ?? '';
  const maxKeys = Math.min(Number(call.query.get('max-keys') ?? MAX_KEYS), MAX_KEYS);
  return { prefix, maxKeys, common: { Name: name, Prefix: prefix, MaxKeys: maxKeys } };
}

function rangeFrom(marker: string, prefix: string): Range {
  return { gte: marker.slice(prefix.length) };
}

interface Entry {
  Key: string;
  LastModified: string;
  ETag?: string;
  Size?: number;
}

function entryOf(Key: string, { modifiedMs, blob }: Version): Entry {
  const LastModified = new Date(modifiedMs).toISOString();
  return { Key, LastModified, ETag: blob && etagOf(blob), Size: blob?.size };
}
