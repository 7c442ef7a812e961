import { bucketArn, REGION } from '../arns.ts';
import type { QueuedEvent } from '../lambda/events.ts';
import type { BucketSpec } from '../specs.ts';
import type { Blob } from './blobs.ts';

/** The events that S3 sends for a new object, one for each trigger whose prefix it has. */
export function createdEvents(
  bucket: BucketSpec,
  key: string,
  version: { id: string; modifiedMs: number; blob: Blob },
  via: 'Put' | 'Post',
): QueuedEvent[] {
  const record = {
    eventVersion: '2.1',
    eventSource: 'aws:s3',
    awsRegion: REGION,
    eventTime: new Date(version.modifiedMs).toISOString(),
    eventName: `ObjectCreated:${via}`,
    s3: {
      s3SchemaVersion: '1.0',
      bucket: { name: bucket.name, arn: bucketArn(bucket.name) },
      object: {
        // Keys come encoded as in a form, but for their slashes.
        key: encodeURIComponent(key).replaceAll('%20', '+').replaceAll('%2F', '/'),
        size: version.blob.size,
        eTag: version.blob.md5,
        versionId: bucket.versioned ? version.id : undefined,
        sequencer: version.modifiedMs.toString(16).toUpperCase().padStart(18, '0'),
      },
    },
  };
  return bucket.triggers
    .filter(({ prefix }) => key.startsWith(prefix))
    .map(({ functionName }) => ({ functionName, payload: JSON.stringify({ Records: [record] }) }));
}
