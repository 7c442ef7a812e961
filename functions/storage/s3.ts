import { S3Client } from '@aws-sdk/client-s3';

let client: S3Client | undefined;

/** Made at first use, from the region, credentials and endpoint in the environment. */
export function s3(): S3Client {
  client ??= new S3Client({});
  return client;
}
