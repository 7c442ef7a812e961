import { afterAll, afterEach, beforeAll, expect, it } from 'vitest';
import { type Client, createClient } from '../../functions/contract/client.ts';
import { speechWav } from '../support/clips.ts';
import { startProxy } from '../support/proxy.ts';
import { type Service, startService } from '../support/service.ts';

let service: Service;
let proxy: Awaited<ReturnType<typeof startProxy>>;
let client: Client;

beforeAll(async () => {
  service = await startService();
  proxy = await startProxy(service.url);
  client = createClient({ url: `${proxy.url}/`, key: service.adminKey, retries: 2 });
});
afterEach(() => proxy.interfere());
afterAll(() => service.stop().then(proxy.stop));

/** Passes every request on, drops the answers to the first `lost`, and records the paths. */
function watch(lost = 0) {
  const paths = [];
  proxy.interfere(async ({ path, headers }, forward) => {
    headers.host = new URL(service.url).host;
    const answer = await forward();
    return paths.push(path.split('?')[0]) > lost ? answer : undefined;
  });
  return paths;
}

it.each([
  [3, '/v1/clips'],
  [40, '/v1/uploads'],
])('uploads %i s by %s, once, though the first answer is lost', async (seconds, path) => {
  const paths = watch(1);
  const name = `${seconds} & more.wav`;
  const { id } = await client.upload(new File([speechWav({ seconds })], name), {
    speakers: { 0: 'a' },
  });
  expect(paths).toEqual([path, path]);
  expect(await client.waitForClip(id)).toMatchObject({ status: 'ready', speakers: { 0: 'a' } });
  expect((await client.listClips({ query: { name } })).items).toHaveLength(1);
});

it('does not repeat a request that may have had its effect', async () => {
  const paths = watch(1);
  await expect(client.createKey({ body: { name: 'n', role: 'app' } })).rejects.toThrow(TypeError);
  expect(paths).toHaveLength(1);
});

it.each([
  [429, '{"message":"Too Many Requests"}', 'throttled', 3],
  [503, '{"message":"Service Unavailable"}', 'internal_error', 3],
  [413, '{"message":"Request Entity Too Large"}', 'too_large', 1],
  [400, '<Error><Code>EntityTooLarge</Code><Message>Too big</Message></Error>', 'too_large', 1],
])("gives the gateway's or the bucket's %i our code", async (status, body, code, tries) => {
  let count = 0;
  proxy.interfere(async () => ++count && { status, body });
  await expect(client.listClips()).rejects.toMatchObject({ code, httpStatus: status });
  expect(count).toBe(tries);
});

it.each(['a?b', '..', ''])(
  'sends no request for the id %j, which would name another',
  async (id) => {
    const paths = watch();
    await expect(client.deleteSpeaker({ params: { id } })).rejects.toMatchObject({
      code: 'invalid_request',
    });
    expect(paths).toEqual([]);
  },
);

it('walks every page of a list', async () => {
  watch();
  const body = { speaker: 'paged' };
  const ids = [];
  for (let i = 0; i < 5; i++)
    ids.unshift((await client.createUpload({ body: { ...body, recordedAt: `202${i}-01-01` } })).id);
  const pages = [];
  for await (const { items } of client.pages('listClips', { query: { ...body, limit: 2 } }))
    pages.push(items.map(({ id }) => id));
  expect(pages).toEqual([ids.slice(0, 2), ids.slice(2, 4), ids.slice(4)]);
});

it('gives up waiting when told to', async () => {
  watch();
  const { id } = await client.createUpload();
  await expect(client.waitForClip(id, { timeoutSeconds: 0 })).rejects.toMatchObject({
    code: 'not_ready',
  });
  await expect(client.waitForClip(id, { signal: AbortSignal.abort('stop') })).rejects.toBe('stop');
});

it('describes every route in a document whose references all resolve', async () => {
  watch();
  const { paths, components } = await client.openapi();
  const operations = Object.values(paths).flatMap(Object.values);
  for (const { operationId } of operations) expect(client[operationId]).toBeTypeOf('function');
  const names = [
    ...JSON.stringify([paths, components]).matchAll(/"\$ref":"#\/components\/schemas\/([^"]+)"/g),
  ];
  expect(new Set(names.map(([, name]) => name))).toEqual(new Set(Object.keys(components.schemas)));
});
