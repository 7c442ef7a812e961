import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { serialiseModelFile } from '../../shared/models/file.ts';
import { STARTER_MODELS } from '../../shared/models/starter/index.ts';
import { syntheticSpeaker } from '../support/rated-voices.ts';
import { startService } from '../support/service.ts';
import { synthesiseSpeech } from '../support/speech.ts';
import { httpFor } from '../support/training.ts';
import { encodeWav } from '../support/wav.ts';

const service = await startService();
const http = httpFor(service);
afterAll(() => service.stop());

let ids: string[];
let call: string;
beforeAll(async () => {
  ids = (await http.uploadSpeakers(0, 8)).map(({ id }) => id);
  const silence = new Float32Array(32_000);
  const sides = [
    Float32Array.from([...synthesiseSpeech({ pitchHz: 110 }), ...silence]),
    Float32Array.from([...silence, ...synthesiseSpeech({ pitchHz: 210, seed: 2 })]),
  ];
  call = await http.upload(encodeWav(sides, 8000), { name: 'call.wav' });
});

const exported = async (query) => (await http.ok('GET', `/v1/ratings?${query}`)).items;
const newRater = async (name) => (await http.ok('POST', '/v1/keys', { name, role: 'rater' })).key;

describe('ratings', () => {
  test('a table sent twice, as CSV or JSON and in any order, is one batch in which every vote counts', async () => {
    const csv =
      'Clip;Emotion;note\r\nvoice-0.wav;angry;x\r\nvoice-0.wav;angry;\r\nvoice-1.wav;sad;\r\n';
    const first = await http.ok('POST', '/v1/ratings', csv);
    expect(first).toMatchObject({ ratings: 3, clips: 2, ignoredColumns: ['note'] });
    const before = await exported(`batch=${first.batch}`);
    const vote = { emotion: 'anger', clip: 'voice-0.wav' };
    const ratings = [{ clip: 'voice-1.wav', emotion: 'sadness' }, vote, vote];
    expect((await http.ok('POST', '/v1/ratings', { ratings })).batch).toBe(first.batch);
    expect(await exported('')).toEqual(before);
    expect(before).toHaveLength(3);

    expect(await http.ok('DELETE', `/v1/ratings?batch=${first.batch}`)).toEqual({
      withdrawn: 3,
      finished: true,
    });
    expect(await exported('')).toEqual([]);
    expect((await http.ok('GET', '/v1/ratings/batches')).items).toEqual([]);
  });

  test('bad rows store nothing, and each is named with its cause', async () => {
    const rows = ['voice-0.wav,,5', 'nobody.wav,,5', 'call.wav,,5', 'voice-1.wav,1,5'];
    const { status, body } = await http.call(
      'POST',
      '/v1/ratings',
      `clip,voice,softness\n${rows.join('\n')}`,
    );
    expect(status).toBe(400);
    expect(body.detail).toMatch(/row 3: no clip.*\nrow 4: .*2 voices.*\nrow 5: .*no voice 1/);
    expect(await exported('')).toEqual([]);
  });

  test('a name that two clips have is a conflict', async () => {
    const { wav } = syntheticSpeaker(0);
    const twins = [
      await http.upload(wav, { name: 'twin' }),
      await http.upload(wav, { name: 'twin' }),
    ];
    expect((await http.call('POST', '/v1/ratings', 'clip,softness\ntwin,5')).body.code).toBe(
      'conflict',
    );
    for (const id of twins) await http.ok('DELETE', `/v1/clips/${id}`);
  });

  test('10,000 ratings are taken and exported in pages, and one more is refused', async () => {
    const ratings = Array.from({ length: 10_001 }, (_, i) => ({
      clip: ids[i % 8],
      rater: `r${i}`,
      q1: 3,
    }));
    expect((await http.call('POST', '/v1/ratings', { ratings })).body.code).toBe('too_large');
    await http.ok('POST', '/v1/ratings?batch=full', { ratings: ratings.slice(1) });
    const raters = [];
    for (let cursor = ''; cursor !== null; ) {
      const page = await http.ok('GET', `/v1/ratings?limit=3000&cursor=${cursor}`);
      raters.push(...page.items.map(({ rater }) => rater));
      cursor = page.cursor;
    }
    expect([raters.length, new Set(raters).size]).toEqual([10_000, 10_000]);
    await http.ok('DELETE', '/v1/ratings?batch=full');
  });

  test('an export as CSV holds no formula, and can be sent back', async () => {
    const rating = { clip: call, voice: 1, rater: '=1+1', extraversion: -2 };
    await http.ok('POST', '/v1/ratings?batch=out', { ratings: [rating] });
    const csv = await http.ok('GET', '/v1/ratings?format=csv');
    expect(csv).not.toMatch(/(^|,)"?=/m);
    await http.ok('POST', '/v1/ratings?batch=out', csv);
    expect(await exported('')).toMatchObject([rating]);
  });

  test.each([
    ['DELETE', '/v1/ratings'],
    ['GET', '/v1/ratings?cursor=bm9uc2Vuc2U'],
    ['POST', '/v1/ratings'],
  ])('%s %s is an invalid request', async (method, path) => {
    expect((await http.call(method, path)).body.code).toBe('invalid_request');
  });
});

describe('the listening test', () => {
  const next = (key, task = 'friendliness') =>
    http.ok('GET', `/v1/listening?task=${task}&limit=20`, undefined, key);
  const order = async (key, task?) => (await next(key, task)).items.map(({ clip }) => clip);
  const answer = (key, rating, query = '') =>
    http.call('POST', `/v1/ratings${query}`, { ratings: [rating] }, key);

  test('a rater gets audio of the one-voice clips, and nothing that names or scores them', async () => {
    const offered = await next(await newRater('Ann'));
    expect(offered.items.map(({ clip }) => clip).sort()).toEqual(ids.toSorted());
    expect(JSON.stringify(offered)).not.toMatch(/voice-\d|"s\d"|speaker|degree/);
    const { audio } = offered.items.find(({ clip }) => clip === ids[3]);
    const bytes = Buffer.from(await (await fetch(audio.url)).arrayBuffer());
    expect(bytes.equals(syntheticSpeaker(3).wav)).toBe(true);
  });

  test('each rater has an order of their own, least-rated first, and resumes it', async () => {
    const [ann, bo] = [await newRater('Ann'), await newRater('Bo')];
    const [first, ...rest] = await order(ann);
    const bosOrder = await order(bo);
    expect(bosOrder).not.toEqual([first, ...rest]);

    expect((await answer(ann, { clip: first, friendliness: 7 })).status).toBe(200);
    expect(await order(ann)).toEqual(rest);
    expect(await order(bo)).toEqual([...bosOrder.filter((id) => id !== first), first]);
    expect(await order(ann, 'softness')).toContain(first);
    expect(await exported('rater=Ann')).toMatchObject([{ clip: first, friendliness: 7 }]);

    await http.ok('DELETE', '/v1/ratings?rater=Ann');
    expect(await order(ann)).toEqual([first, ...rest]);
  });

  test("a rater can use no other's name, no batch and no clip's name", async () => {
    const key = await newRater('Cy');
    const rating = { clip: ids[0], friendliness: 7 };
    expect((await answer(key, { ...rating, rater: 'Ann' })).status).toBe(403);
    expect((await answer(key, rating, '?batch=out')).status).toBe(403);
    expect((await answer(key, { ...rating, clip: 'voice-0.wav' })).status).toBe(400);
    expect((await http.call('GET', '/v1/ratings', undefined, key)).status).toBe(403);
    expect(await exported(`clip=${ids[0]}`)).toEqual([]);
  });
});

describe('uploaded models', () => {
  const upload = (...models) =>
    http.call('POST', '/v1/models', Buffer.from(serialiseModelFile(models)));
  const analyse = (query) => http.call('POST', `/v1/analyze?${query}`, syntheticSpeaker(1).wav);
  const traits = { ...STARTER_MODELS.traits, id: 'mine' };

  test('one answers when pinned or activated, and can be downloaded', async () => {
    expect(await upload(traits)).toMatchObject({
      status: 201,
      body: { id: 'mine', active: false },
    });
    expect((await analyse('model=mine')).body.models.traits).toBe('mine');
    expect((await analyse('')).body.models.traits).toBe(STARTER_MODELS.traits.id);
    await http.ok('POST', '/v1/models/mine/activate');
    expect((await analyse('')).body.models.traits).toBe('mine');
    expect((await http.ok('GET', '/v1/models/mine/file')).models).toEqual([traits]);

    const page = await http.ok('GET', '/v1/models?limit=1');
    const rest = await http.ok('GET', `/v1/models?cursor=${page.cursor}`);
    expect([...page.items, ...rest.items].map(({ source }) => source)).toEqual([
      'uploaded',
      'starter',
      'starter',
    ]);
  });

  test('a broken file, an unknown id and two pins of a kind are refused', async () => {
    expect((await upload({ ...traits, id: 'broken', parameters: {} })).status).toBe(400);
    expect((await analyse('model=broken')).status).toBe(404);
    expect((await analyse(`model=mine&model=${STARTER_MODELS.traits.id}`)).status).toBe(400);
  });
});
