import { createHash } from 'node:crypto';
import {
  DeleteObjectCommand,
  DeleteObjectsCommand,
  GetObjectCommand,
  HeadObjectCommand,
  ListObjectVersionsCommand,
  PutObjectCommand,
  paginateListObjectsV2,
  S3Client,
} from '@aws-sdk/client-s3';
import { createPresignedPost } from '@aws-sdk/s3-presigned-post';
import { getSignedUrl } from '@aws-sdk/s3-request-presigner';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { type Storage, startStorage } from '../../support/storage.ts';

// These also run against MinIO, which shows that what they expect is S3's behaviour.
let storage: Storage;
let s3: S3Client;
let Bucket: string;

beforeAll(async () => {
  storage = await startStorage();
  Object.assign(process.env, storage.env);
  s3 = new S3Client({});
  Bucket = storage.env.AUDIO_BUCKET;
});
afterAll(() => storage.stop());

const put = (Key, Body, more = {}) => s3.send(new PutObjectCommand({ Bucket, Key, Body, ...more }));
const read = async (Key, more = {}) =>
  (await s3.send(new GetObjectCommand({ Bucket, Key, ...more }))).Body.transformToString();
const versionsOf = (Prefix, more = {}) =>
  s3.send(new ListObjectVersionsCommand({ Bucket, Prefix, ...more }));

function post({ url, fields }, content, changed = {}) {
  const body = new FormData();
  for (const [name, value] of Object.entries({ ...fields, ...changed })) body.set(name, value);
  body.set('file', new Blob([content]));
  return fetch(url, { method: 'POST', body });
}

describe('objects', () => {
  it('keeps every version, and reads a range of any', async () => {
    const first = await put('versions/a', 'first version');
    await put('versions/a', 'second');
    expect(first.ETag).toBe(`"${createHash('md5').update('first version').digest('hex')}"`);
    expect(await read('versions/a')).toBe('second');
    expect(await read('versions/a', { VersionId: first.VersionId, Range: 'bytes=6-99' })).toBe(
      'version',
    );
    await expect(read('versions/a', { Range: 'bytes=6-' })).rejects.toHaveProperty(
      'name',
      'InvalidRange',
    );
    const head = await s3.send(new HeadObjectCommand({ Bucket, Key: 'versions/a' }));
    expect(head.ContentLength).toBe(6);
  });

  it('hides an object behind a delete marker until its versions are deleted', async () => {
    const { VersionId } = await put('erased/a', 'voice');
    await s3.send(new DeleteObjectCommand({ Bucket, Key: 'erased/a' }));
    await expect(read('erased/a')).rejects.toHaveProperty('name', 'NoSuchKey');
    expect(await read('erased/a', { VersionId })).toBe('voice');

    const { Versions, DeleteMarkers } = await versionsOf('erased/');
    const Objects = [...Versions, ...DeleteMarkers].map(({ Key, VersionId }) => ({
      Key,
      VersionId,
    }));
    expect(Objects).toHaveLength(2);
    await s3.send(new DeleteObjectsCommand({ Bucket, Delete: { Objects } }));
    const left = await versionsOf('erased/');
    expect([left.Versions, left.DeleteMarkers]).toEqual([undefined, undefined]);
    await expect(read('erased/a', { VersionId })).rejects.toHaveProperty('name', 'NoSuchVersion');
  });

  it('lists keys and versions in pages, each once and in order', async () => {
    const keys = ['list/a', 'list/b', 'list/c'];
    for (const key of [...keys, ...keys, 'listless']) await put(key, key);
    const listed = [];
    for await (const page of paginateListObjectsV2(
      { client: s3, pageSize: 2 },
      { Bucket, Prefix: 'list/' },
    )) {
      listed.push(...page.Contents.map(({ Key }) => Key));
    }
    expect(listed).toEqual(keys);

    const first = await versionsOf('list/', { MaxKeys: 3 });
    const rest = await versionsOf('list/', {
      KeyMarker: first.NextKeyMarker,
      VersionIdMarker: first.NextVersionIdMarker,
    });
    expect(
      [...first.Versions, ...rest.Versions].map(({ Key, IsLatest }) => [Key, IsLatest]),
    ).toEqual(
      keys.flatMap((key) => [
        [key, true],
        [key, false],
      ]),
    );
    expect([first.IsTruncated, rest.IsTruncated]).toEqual([true, false]);
  });

  it('lets one of two conditional writes through', async () => {
    const writes = await Promise.allSettled(
      ['a', 'b'].map((body) => put('once', body, { IfNoneMatch: '*' })),
    );
    expect(writes.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
  });

  it('stores any bytes under any name', async () => {
    const unit = fc.constantFrom(...'aZ0 +%&<>"\'=?#*()é語');
    const property = fc.asyncProperty(
      fc.string({ unit, minLength: 1 }),
      fc.uint8Array(),
      async (name, bytes) => {
        const Key = `any/${name}.`;
        await put(Key, bytes);
        const link = await getSignedUrl(s3, new GetObjectCommand({ Bucket, Key }));
        expect(new Uint8Array(await (await fetch(link)).arrayBuffer())).toEqual(bytes);
        expect((await versionsOf(Key)).Versions[0].Key).toBe(Key);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 20 });
  });
});

describe('signatures', () => {
  it('refuses another secret, and no signature', async () => {
    await put('private', 'voice');
    const credentials = { accessKeyId: storage.env.AWS_ACCESS_KEY_ID, secretAccessKey: 'wrong' };
    await expect(
      new S3Client({ credentials }).send(new GetObjectCommand({ Bucket, Key: 'private' })),
    ).rejects.toHaveProperty('name', 'SignatureDoesNotMatch');
    expect((await fetch(`${storage.env.AWS_ENDPOINT_URL_S3}/${Bucket}/private`)).status).toBe(403);
  });

  it('honours a link for its own object, until it expires', async () => {
    await Promise.all([put('link/a', 'a'), put('link/b', 'b')]);
    const command = new GetObjectCommand({
      Bucket,
      Key: 'link/a',
      ResponseContentType: 'audio/wav',
    });
    const link = await getSignedUrl(s3, command);
    const answer = await fetch(link);
    expect([await answer.text(), answer.headers.get('content-type')]).toEqual(['a', 'audio/wav']);
    expect((await fetch(link.replace('link/a', 'link/b'))).status).toBe(403);
    expect((await fetch(link, { method: 'DELETE' })).status).toBe(403);
    const signingDate = new Date(Date.now() - 120_000);
    expect(
      (await fetch(await getSignedUrl(s3, command, { expiresIn: 60, signingDate }))).status,
    ).toBe(403);
  });
});

describe('a presigned POST', () => {
  const formFor = (Key, Expires = 60) =>
    createPresignedPost(s3, {
      Bucket,
      Key,
      Expires,
      Conditions: [['content-length-range', 1, 10]],
    });

  it('stores the file, and works a second time', async () => {
    const form = await formFor('posted/a');
    expect((await post(form, 'one')).status).toBe(204);
    expect((await post(form, 'two')).status).toBe(204);
    expect((await versionsOf('posted/a')).Versions).toHaveLength(2);
    expect(await read('posted/a')).toBe('two');
  });

  it.each([
    ['a file past the limit', 'x'.repeat(11), {}, 60, 'EntityTooLarge'],
    ['a file far past it', 'x'.repeat(100_000), {}, 60, 'EntityTooLarge'],
    ['an empty file', '', {}, 60, 'EntityTooSmall'],
    ['another key', 'x', { key: 'refused/other' }, 60, 'AccessDenied'],
    ['a field that was not signed', 'x', { 'x-amz-meta-a': 'b' }, 60, 'AccessDenied'],
    ['another signature', 'x', { 'X-Amz-Signature': '0'.repeat(64) }, 60, 'SignatureDoesNotMatch'],
    ['an expired form', 'x', {}, -60, 'AccessDenied'],
  ])('refuses %s, and stores nothing', async (_, content, changed, expires, code) => {
    const answer = await post(await formFor('refused/a', expires), content, changed);
    expect(await answer.text()).toContain(`<Code>${code}</Code>`);
    expect((await versionsOf('refused/')).Versions).toBeUndefined();
  });
});
