import { createHash } from 'node:crypto';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { type Client, createClient } from '../../functions/contract/client.ts';
import { ROUTES } from '../../functions/contract/routes.ts';
import { isBeingErased } from '../../functions/storage/speakers.ts';
import { analyze, compare, features, LIMITS } from '../../shared/index.ts';
import { callWav, placesHolding, postForm, speechWav } from '../support/clips.ts';
import { eventually } from '../support/eventually.ts';
import { type Service, startService } from '../support/service.ts';
import { encodeWav } from '../support/wav.ts';

const low = speechWav({ pitchHz: 100, rate: 3.5 });
const high = speechWav({ pitchHz: 210, rate: 5.5, seed: 2 });

let service: Service;
let client: Client;

beforeAll(async () => {
  service = await startService();
  Object.assign(process.env, service.awsEnv);
  client = createClient({ url: service.url, key: service.adminKey });
});
afterAll(() => service.stop());

const store = async (audio, details = {}) =>
  client.waitForClip((await client.upload(audio, details)).id);

async function send(path, { headers = {}, ...init }: RequestInit = {}) {
  const authorization = `Bearer ${service.adminKey}`;
  const response = await fetch(service.url + path, {
    ...init,
    headers: { authorization, ...headers },
  });
  return {
    status: response.status,
    type: response.headers.get('content-type'),
    body: await response.json(),
  };
}

const withoutSpeakers = (analysis) => ({
  ...analysis,
  voices: analysis.voices.map(({ speaker, ...voice }) => voice),
});

describe('analysing', () => {
  it('gives the numbers of the library, for a body, a stored clip and a presigned upload', async () => {
    const expected = await analyze(low, { degrees: 3 });
    const answer = await client.analyze({ bytes: low, query: { degrees: 3 } });
    expect(answer).toEqual(expected);
    expect(ROUTES.analyze.response.parse(answer)).toEqual(answer);

    const form = await client.createUpload();
    expect((await postForm(form, low)).status).toBe(204);
    for (const { id } of [form, await client.createClip({ bytes: low })]) {
      const clip = await client.waitForClip(id, { degrees: 3 });
      expect(withoutSpeakers(clip.analysis)).toEqual(expected);
      expect(ROUTES.getClip.response.parse(clip)).toEqual(clip);
      expect(await client.getClipFeatures({ params: { id } })).toEqual(await features(low));
    }
  });

  it('gives the same tracks for a body and a stored clip', async () => {
    const { tracks } = await client.analyze({ bytes: low, query: { tracks: 'true' } });
    const { id } = await store(low);
    expect(await client.getClipTracks({ params: { id } })).toEqual(tracks);
    expect(tracks.channels[0].pitchHz).toHaveLength(300);
    expect(tracks.channels[0].syllables.length).toBeGreaterThan(5);
  });

  it('takes a form, with its fields and the name of its file', async () => {
    const body = new FormData();
    body.append('speaker', 'from a form');
    body.append('file', new File([low], 'entrée.wav', { type: 'text/plain' }));
    expect((await send('/v1/analyze', { method: 'POST', body })).body).toEqual(await analyze(low));
    const { body: receipt } = await send('/v1/clips', { method: 'POST', body });
    expect(await client.waitForClip(receipt.id)).toMatchObject({
      status: 'ready',
      name: 'entrée.wav',
      speaker: 'from a form',
    });
  });

  it('reads headerless audio by its format or by the extension of its name', async () => {
    const bytes = low.subarray(44);
    const { voices } = await analyze(low);
    expect((await client.analyze({ bytes, query: { format: 'sln' } })).voices).toEqual(voices);
    for (const details of [{ format: 'sln' }, { name: 'call.sln' }]) {
      expect(withoutSpeakers((await store(bytes, details)).analysis).voices).toEqual(voices);
    }
    await expect(client.upload(bytes, { format: 'nope' })).rejects.toThrow(
      /"nope" is not one of ulaw/,
    );
  });

  it.each([
    ['text', Buffer.from('This is no recording. '.repeat(20)), 'unsupported_format'],
    ['silence', encodeWav([new Float32Array(16_000)], 8000), 'no_speech'],
    ['16 minutes', encodeWav([new Float32Array(16 * 60 * 2000)], 2000), 'too_long'],
    ['nothing', new Uint8Array(0), undefined],
  ])('refuses %s with one code, at once or as a failed clip', async (_, bytes, code) => {
    const refusal = await client.analyze({ bytes }).catch((error) => error);
    expect(refusal.httpStatus).toBeGreaterThan(400);
    expect(refusal.httpStatus).toBeLessThan(500);
    const clip = await client.waitForClip((await client.createClip({ bytes })).id);
    expect(clip).toMatchObject({
      status: 'failed',
      analysis: null,
      error: { code: code ?? refusal.code },
    });
    expect(clip.error.code).toBe(refusal.code);
    await expect(client.getClipFeatures({ params: clip })).rejects.toMatchObject({
      code: 'not_ready',
    });
  });
});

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

describe('a stored clip', () => {
  it('keeps what was said about it, as text', async () => {
    const query = 'speaker=Zo%C3%AB+%3A%3Cb%3E&name=a%26b&metadata.constructor=1&metadata.a.b=%22';
    const { status, body } = await send(`/v1/clips?${query}&recordedAt=2026-03-01T12:00:00+02:00`, {
      method: 'POST',
      body: low,
    });
    expect({ status, body }).toEqual({
      status: 202,
      body: { id: body.id, status: expect.stringMatching(/processing|ready/) },
    });
    expect(await client.waitForClip(body.id)).toMatchObject({
      name: 'a&b',
      speaker: 'Zoë :<b>',
      recordedAt: '2026-03-01T10:00:00.000Z',
      metadata: { constructor: '1', 'a.b': '"' },
      audio: { bytes: low.length, md5: createHash('md5').update(low).digest('hex') },
    });
    expect(await client.getSpeaker({ params: { id: 'Zoë :<b>' } })).toMatchObject({ clips: 1 });
  });

  it('is played back byte for byte', async () => {
    const { url } = await client.getClipAudio({ params: await store(high) });
    const response = await fetch(url);
    expect(response.headers.get('content-type')).toBe('audio/wav');
    expect(Buffer.from(await response.arrayBuffer()).equals(high)).toBe(true);
  });

  it('moves to another speaker when it is corrected', async () => {
    const { id } = await store(low, { speaker: 'wrong', name: 'n', metadata: { a: '1', b: '2' } });
    const body = { speaker: 'right', recordedAt: '2025-05-05', metadata: { a: null, c: '3' } };
    const clip = await client.correctClip({ params: { id }, body });
    expect(clip).toMatchObject({ name: 'n', recordedAt: '2025-05-05T00:00:00.000Z' });
    expect(clip.metadata).toEqual({ b: '2', c: '3' });
    expect(clip.analysis.voices[0].speaker).toBe('right');
    const query = { speaker: 'right', from: '2025-05-05', to: '2025-05-05' };
    expect((await client.listClips({ query })).items.map((item) => item.id)).toEqual([id]);
    expect(await placesHolding('wrong')).toEqual([]);
  });

  it('is listed with the scores of its analysis, and found by a part of its name', async () => {
    const { analysis, models, ...clip } = await store(high, { name: 'Tuesday Standup.wav' });
    const page = await client.listClips({ query: { search: 'y stand' } });
    const { timeline, moments, friendlinessChange, ...voice } = analysis.voices[0];
    expect(page).toEqual({
      items: [{ ...clip, analysis: { ...analysis, voices: [voice] } }],
      cursor: null,
      models,
    });
  });

  it('leaves nothing behind when it is deleted', async () => {
    const { id } = await store(low, { speaker: 'only-once' });
    await send('/v1/ratings', {
      method: 'POST',
      headers: { 'content-type': 'text/csv' },
      body: `clip,rater,friendliness\n${id},r1,5\n`,
    });
    expect(await placesHolding(id)).toEqual(
      expect.arrayContaining(['audio', 'clips', 'features', 'ratings', 'speakers']),
    );
    await client.deleteClip({ params: { id } });
    expect([...(await placesHolding(id)), ...(await placesHolding('only-once'))]).toEqual([]);
    await expect(client.getClip({ params: { id } })).rejects.toMatchObject({ code: 'not_found' });
  });

  it('is made once by uploads that share an idempotency key', async () => {
    const again = (bytes) => client.upload(bytes, { name: 'once' }, { idempotencyKey: 'k1' });
    const receipts = await Promise.all([low, low, low, low].map(again));
    const { id, status } = await client.waitForClip(receipts[0].id);
    expect([status, ...receipts.map((receipt) => receipt.id)]).toEqual(['ready', id, id, id, id]);
    expect((await client.listClips({ query: { name: 'once' } })).items).toHaveLength(1);
    expect((await placesHolding(id)).filter((place) => place === 'audio')).toHaveLength(1);
    await expect(again(high)).rejects.toMatchObject({ code: 'conflict' });
  });

  it('keeps its first audio when its form is posted again, and takes none once deleted', async () => {
    const form = await client.createUpload();
    const audioVersions = async () =>
      (await placesHolding(form.id)).filter((place) => place === 'audio');
    await postForm(form, low);
    const first = await client.waitForClip(form.id);
    await postForm(form, high);
    const response = await fetch((await client.getClipAudio({ params: form })).url);
    expect(Buffer.from(await response.arrayBuffer()).equals(low)).toBe(true);
    await eventually(async () => expect(await audioVersions()).toHaveLength(1));
    expect(await client.getClip({ params: form })).toEqual(first);

    await client.deleteClip({ params: form });
    await postForm(form, high);
    await eventually(async () => expect(await placesHolding(form.id)).toEqual([]));
  });
});

describe('speakers', () => {
  it('attach to the channels of a call', async () => {
    const { body } = await send('/v1/clips?speaker.0=agent&speaker.1=caller', {
      method: 'POST',
      body: callWav(),
    });
    const { id, analysis } = await client.waitForClip(body.id);
    expect(analysis.voices.map(({ speaker }) => speaker)).toEqual(['agent', 'caller']);
    const profile = await client.getSpeaker({ params: { id: 'caller' } });
    expect(profile).toMatchObject({ clips: 1, traits: analysis.voices[1].traits });
    const same = await client.compare({ query: { a: `clip:${id}:1`, b: 'speaker:caller' } });
    expect(same.friendliness).toEqual({ higher: null, probability: 0.5 });
    await expect(
      client.compare({ query: { a: `clip:${id}`, b: 'speaker:agent' } }),
    ).rejects.toThrow(`clip:${id}:1`);

    await client.deleteSpeaker({ params: { id: 'agent' } });
    expect([...(await placesHolding(id)), ...(await placesHolding('caller'))]).toEqual([]);
  });

  it('attach to no voice of a call when named bare, until that is corrected', async () => {
    const { id, analysis } = await store(callWav(), { speaker: 'bare' });
    for (const { speaker, warnings } of analysis.voices) {
      expect([speaker, warnings.at(-1).code]).toEqual([null, 'speaker_unattached']);
    }
    expect(await client.getSpeaker({ params: { id: 'bare' } })).toMatchObject({
      clips: 0,
      traits: null,
    });
    await send(`/v1/clips/${id}`, { method: 'PATCH', body: '{"speaker.1": "bare"}' });
    expect(await client.getSpeaker({ params: { id: 'bare' } })).toMatchObject({ clips: 1 });
  });

  it('are pooled over a period, and listed in pages', async () => {
    const clips = await Promise.all(
      ['2024-01-01', '2024-06-01'].map((recordedAt, seed) =>
        store(speechWav({ seed }), { speaker: 'p', recordedAt }),
      ),
    );
    const [early, late] = clips.map(({ analysis }) => analysis.voices[0]);
    const profile = (query = {}) => client.getSpeaker({ params: { id: 'p' }, query });
    expect((await profile()).speechSeconds).toBeCloseTo(early.speechSeconds + late.speechSeconds);
    expect(await profile({ from: '2024-02-01' })).toMatchObject({ clips: 1, traits: late.traits });
    await client.createUpload({ body: { speaker: 'q' } });
    const ids = [];
    for await (const { id } of client.items('listSpeakers', { query: { limit: 1 } })) ids.push(id);
    expect(ids).toEqual((await client.listSpeakers()).items.map(({ id }) => id));
    expect(ids.join()).toContain('p,q');
  });

  it('with many clips are hidden at once and erased by the sweep', async () => {
    const forms = [];
    for (let i = 0; i < 70; i++)
      forms.push(await client.createUpload({ body: { speaker: 'prolific' } }));
    const params = { id: 'prolific' };
    expect(await client.deleteSpeaker({ params })).toEqual({ ...params, status: 'erasing' });
    await expect(client.getClip({ params: forms[69] })).rejects.toMatchObject({
      code: 'not_found',
    });
    await expect(client.getSpeaker({ params })).rejects.toMatchObject({ code: 'not_found' });
    await eventually(async () => expect(await isBeingErased('prolific')).toBe(false));
    expect(await placesHolding('prolific')).toEqual([]);
  });
});

it('compares and ranks clips as the library does, and finds them again after a restart', async () => {
  const [a, b, brief] = await Promise.all(
    [low, high, speechWav({ seconds: 1 })].map((audio) => store(audio)),
  );
  const waiting = await client.createUpload();
  const subjects = [a, b, brief, waiting, { id: 'gone' }].map(({ id }) => `clip:${id}`);
  const ask = async () => ({
    clip: await client.getClip({ params: a }),
    comparison: await client.compare({ query: { a: subjects[0], b: subjects[1] } }),
    ranking: await client.rank({ body: { by: 'extraversion', subjects } }),
  });
  const before = await ask();
  expect(before.comparison).toEqual(await compare(low, high));
  const order = before.comparison.traits.extraversion.probability > 0.5 ? [0, 1] : [1, 0];
  expect(before.ranking.items.map(({ subject }) => subject)).toEqual(order.map((i) => subjects[i]));
  expect(before.ranking.skipped.map(({ code }) => code)).toEqual([
    'too_short',
    'not_ready',
    'not_found',
  ]);

  await service.stop();
  service = await startService({ dataDir: service.dataDir });
  client = createClient({ url: service.url, key: service.adminKey });
  expect(await ask()).toEqual(before);
});
