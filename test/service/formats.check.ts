import { readdirSync, readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { type Client, createClient } from '../../functions/contract/client.ts';
import { analyze } from '../../shared/index.ts';
import { postForm } from '../support/clips.ts';
import { dataPath } from '../support/data.ts';
import { type Service, startService } from '../support/service.ts';

let service: Service;
let client: Client;

beforeAll(async () => {
  service = await startService();
  client = createClient({ url: service.url, key: service.adminKey });
});
afterAll(() => service.stop());

const files = ['speech', 'odd'].flatMap((folder) =>
  readdirSync(dataPath('formats', folder)).map((name) => [folder, name]),
);

it.each(files)("gives the library's answer for %s/%s by every route", async (folder, name) => {
  const path = dataPath('formats', folder, name);
  const bytes = readFileSync(path);
  const refusal = ({ code }) => ({ code });
  const expected = await analyze(path).catch(refusal);
  expect(await client.analyze({ bytes, query: { name } }).catch(refusal)).toEqual(expected);
  const form = await client.createUpload({ body: { name } });
  await postForm(form, bytes);
  for (const { id } of [form, await client.createClip({ bytes, query: { name } })]) {
    const { analysis, error } = await client.waitForClip(id);
    expect(analysis ?? error).toMatchObject(expected);
  }
});
