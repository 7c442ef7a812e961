import { once } from 'node:events';
import { request } from 'node:http';
import { describe, expect, it } from 'vitest';
import { eventually } from '../../support/eventually.ts';
import { startProbe } from './probe-stack.ts';

const eventAt = async (url, init?) => (await (await fetch(url, init)).json()).event;

describe('the gateway', () => {
  it('routes to the most specific route, and decodes parameters', async () => {
    const { url } = await startProbe();
    expect((await eventAt(`${url}/things/new`)).routeKey).toBe('GET /things/new');
    expect((await eventAt(`${url}/things/a/b`)).pathParameters).toEqual({ proxy: 'things/a/b' });
    expect(await eventAt(`${url}/things/Zo%C3%AB%20+1?a=1&a=2&b=x+y`)).toMatchObject({
      rawPath: '/things/Zoë +1',
      pathParameters: { id: 'Zoë +1' },
      queryStringParameters: { a: '1,2', b: 'x y' },
    });
    for (const id of ['%E0', 'a%2Fb', 'a%3Fb', '%2541']) {
      expect((await fetch(`${url}/things/${id}`)).status).toBe(400);
    }
    expect(await (await fetch(`${url}/things`, { method: 'PUT' })).json()).toMatchObject({
      code: 'not_found',
    });
  });

  it('passes text bodies as UTF-8, which spoils audio, and others in base64', async () => {
    const { url } = await startProbe();
    const send = (type) =>
      eventAt(`${url}/things`, {
        method: 'POST',
        headers: { 'content-type': type },
        body: Uint8Array.of(65, 255),
      });
    expect(await send('text/plain')).toMatchObject({ isBase64Encoded: false, body: 'A\ufffd' });
    expect(await send('application/x-www-form-urlencoded')).toMatchObject({
      isBase64Encoded: true,
      body: 'Qf8=',
    });
  });

  it.each([5, 40])('refuses a body of %i MB, which no function could take', async (megabytes) => {
    const { url, calls } = await startProbe();
    const answer = await fetch(`${url}/things`, {
      method: 'POST',
      body: new Uint8Array(megabytes * 2 ** 20),
    });
    expect([answer.status, (await answer.json()).code]).toEqual([413, 'too_large']);
    expect(calls()).toEqual([]);
  });

  it.each(['throw', 'exit', 'spin'])(
    'answers 500 for a handler that would %s, and goes on',
    async (wish) => {
      const { url } = await startProbe({ timeoutSeconds: wish === 'spin' ? 2 : 60 });
      const answer = await fetch(`${url}/things/a?wish=${wish}`);
      expect([answer.status, (await answer.json()).code]).toEqual([500, 'internal_error']);
      await eventually(async () => expect((await fetch(`${url}/things/a`)).status).toBe(200));
    },
  );

  it('answers while many requests wait', async () => {
    const { url, openGate, calls } = await startProbe();
    const waiting = Array.from({ length: 40 }, () => fetch(`${url}/things/a?wish=wait`));
    await eventually(() => expect(calls()).toHaveLength(40));
    expect((await fetch(`${url}/things/b`)).status).toBe(200);
    openGate();
    expect((await Promise.all(waiting)).every(({ ok }) => ok)).toBe(true);
  });

  it("gives a handler local endpoints, and nothing of the user's environment", async () => {
    process.env.AWS_PROFILE = 'production';
    const { url } = await startProbe();
    const { env } = await (await fetch(`${url}/things/a`)).json();
    delete process.env.AWS_PROFILE;
    expect(env).toMatchObject({ AWS_ACCESS_KEY_ID: 'Probe', AWS_ENDPOINT_URL: `${url}/_aws` });
    expect([env.AWS_PROFILE, env.HOME]).toEqual([undefined, undefined]);
  });
});

describe('a web page', () => {
  const paths = ['/things', '/_aws/dynamodb/', '/_aws/s3/files', '/_aws/states/', '/_aws/lambda/'];

  async function statusOf(url, headers) {
    const [response] = await once(request(url, { method: 'POST', headers }).end(), 'response');
    expect(response.resume().headers['access-control-allow-origin']).toBeUndefined();
    return response.statusCode;
  }

  it('gets nothing from another origin, or under a name of its own', async () => {
    const { url, calls } = await startProbe();
    for (const path of paths) {
      expect(await statusOf(url + path, { origin: 'https://other.example' })).toBe(403);
      expect(await statusOf(url + path, { origin: 'null' })).toBe(403);
      expect(await statusOf(url + path, { host: '127.0.0.1.other.example' })).toBe(403);
    }
    expect(calls()).toEqual([]);
  });

  it('may call from an allowed origin', async () => {
    const { url } = await startProbe();
    const origin = 'https://allowed.example';
    const { status, headers } = await fetch(`${url}/things`, {
      method: 'OPTIONS',
      headers: { origin },
    });
    expect([status, headers.get('access-control-allow-origin')]).toEqual([204, origin]);
    expect(headers.get('access-control-allow-headers')).toContain('authorization');
  });
});
