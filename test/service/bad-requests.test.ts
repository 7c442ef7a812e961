import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { describe, expect, it } from 'vitest';
import { LIMITS } from '../../shared/index.ts';
import { low, runService, send, service } from './running.ts';

runService();

describe('a bad request', () => {
  const post = (body, type = 'audio/wav') => ({
    method: 'POST',
    body,
    headers: { 'content-type': type },
  });
  const json = (value) => post(JSON.stringify(value), 'application/json');
  it.each([
    ['/v1/analyze', post(low, 'text/plain'), 'invalid_request', /text\/plain.*UTF-8/],
    ['/v1/analyze', post(new Uint8Array(LIMITS.bodyBytes + 1)), 'too_large', /4194305.*4194304/],
    ['/v1/analyze', post('--x', 'multipart/form-data; boundary=y'), 'invalid_request', /multipart/],
    ['/v1/analyze?degrees=7', post(low), 'invalid_request', /degrees.*6/],
    ['/v1/analyze?model=nope', post(low), 'not_found', /nope/],
    ['/v1/clips?speaker=a/b', post(low), 'invalid_request', /speaker: must not hold/],
    ['/v1/clips?speakr=a', post(low), 'invalid_request', /speakr/],
    ['/v1/clips?speaker=a&speaker.1=b', post(low), 'invalid_request', /not both/],
    ['/v1/clips?speaker.x=b', post(low), 'invalid_request', /channel or voice number/],
    ['/v1/clips?recordedAt=2026-02-30', post(low), 'invalid_request', /recordedAt.*ISO 8601/],
    ['/v1/clips?metadata.__proto__=1', post(low), 'invalid_request', /__proto__/],
    ['/v1/uploads', json({ metadata: { a: 'é'.repeat(1024) } }), 'invalid_request', /2049.*2048/],
    ['/v1/uploads', post('{', 'application/json'), 'invalid_request', /not JSON/],
    [
      '/v1/rankings',
      json({ by: 'openness', subjects: Array(1001).fill('clip:a') }),
      'invalid_request',
      /1001.*1000/,
    ],
    ['/v1/clips?cursor=bm9wZQ', {}, 'invalid_request', /cursor/],
    ['/v1/comparisons?a=x&b=clip:y', {}, 'invalid_request', /a: must be clip:ID/],
    ['/v1/clips/nope', {}, 'not_found', /nope/],
    ['/v1/analyze', {}, 'not_found', /no route GET \/v1\/analyze/],
  ])('%s gets a problem that names its cause', async (path, init, code, detail) => {
    expect(await send(path, init)).toMatchObject({
      type: 'application/problem+json',
      body: { code, detail: expect.stringMatching(detail), requestId: expect.any(String) },
    });
  });
});

it.each([
  ['Zoë', /accent/],
  ['a b', /space/],
  ['x'.repeat(17_000), /16384 bytes/],
])('says why a URL cannot be parsed (%#)', async (speaker, cause) => {
  const socket = connect(Number(new URL(service.url).port), '127.0.0.1');
  socket.write(
    `POST /v1/clips?speaker=${speaker} HTTP/1.1\r\ncontent-length: ${low.length}\r\n\r\n`,
  );
  socket.write(low);
  const [head, body] = (await text(socket)).split('\r\n\r\n');
  expect(head).toMatch(/^HTTP\/1.1 400/);
  expect(JSON.parse(body)).toMatchObject({
    code: 'invalid_request',
    detail: expect.stringMatching(cause),
  });
});
