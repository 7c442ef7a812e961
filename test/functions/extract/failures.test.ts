import { BatchWriteItemCommand, DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { clipAnswer, scoringFor } from '../../../functions/api/clip-answers.ts';
import { claimed, MOST_ATTEMPTS } from '../../../functions/extract/claim.ts';
import { extractClip } from '../../../functions/extract/extract-clip.ts';
import { handler as extract } from '../../../functions/extract/handler.ts';
import { requestExtraction } from '../../../functions/extract/request.ts';
import { sweep } from '../../../functions/extract/sweep.ts';
import { MOST_SWEEPS } from '../../../functions/extract/sweep-clip.ts';
import { attachAudio } from '../../../functions/storage/arrival.ts';
import { eraseAudio, putAudio } from '../../../functions/storage/audio.ts';
import { after } from '../../../functions/storage/clip.ts';
import { listClips } from '../../../functions/storage/clip-list.ts';
import { changeRecord, createRecord, getRecord } from '../../../functions/storage/clip-records.ts';
import { listChunks, writeDocuments } from '../../../functions/storage/documents.ts';
import { eraseClip } from '../../../functions/storage/erasure.ts';
import { analyze } from '../../../shared/index.ts';
import { clipRecord, createdEvent, placesHolding, speechWav } from '../../support/clips.ts';
import { type Answer, type Message, startProxy } from '../../support/proxy.ts';
import { type Storage, startStorage } from '../../support/storage.ts';

const wav = speechWav({ seconds: 2 });
const now = new Date();
const later = (seconds: number) => new Date(after(now, seconds));
const DAY = 86_400;

let storage: Storage;
let proxy: Awaited<ReturnType<typeof startProxy>>;
/** What was sent to the extractor's queue, for the test to deliver. */
let queue = [];

/** Lets `fault` answer in storage's place where it gives an answer. */
function interfere(
  fault: (message: Message, forward) => Answer | Promise<Answer> | undefined = () => undefined,
) {
  proxy.interfere(async (message, forward) => {
    if (!message.path.includes('/invocations')) return (await fault(message, forward)) ?? forward();
    queue.push(JSON.parse(message.body.toString()));
    return { status: 202, body: '' };
  });
}

beforeAll(async () => {
  storage = await startStorage('local');
  const { origin } = new URL(storage.env.AWS_ENDPOINT_URL);
  proxy = await startProxy(origin);
  for (const [name, value] of Object.entries(storage.env))
    process.env[name] = value.replace(origin, proxy.url);
  Object.assign(process.env, {
    EXTRACT_FUNCTION: 'extract',
    POWERTOOLS_LOG_LEVEL: 'SILENT',
    POWERTOOLS_METRICS_DISABLED: 'true',
  });
  interfere();
});
afterEach(() => {
  interfere();
  queue = [];
});
afterAll(() => storage.stop().then(proxy.stop));

const target = ({ headers }: Message) => String(headers['x-amz-target']).split('.')[1];
const dynamoError = (status: number, type: string) => ({
  status,
  body: JSON.stringify({ __type: `x#${type}` }),
});

async function uploaded(fields = {}) {
  const clip = clipRecord({ dueAt: after(now, 3600), ...fields });
  await createRecord(clip);
  const audio = await putAudio(clip.audioKey, wav);
  return { clip, id: clip.id, audio, event: createdEvent(clip.audioKey, audio) };
}

/** A clip whose extractor has claimed it and done nothing more. */
async function inWork() {
  const { clip, audio, ...rest } = await uploaded();
  const attached = await attachAudio(clip, audio, now);
  return {
    ...rest,
    clip: await changeRecord(attached, (current) => claimed(current, 'first', now)),
  };
}

async function sweepAndDeliver(time: Date, event = {}) {
  await sweep(event, time);
  for (const queued of queue.splice(0)) await extract(queued);
}

const answerFor = async (id: string, degrees = 5) =>
  clipAnswer(await getRecord(id), await scoringFor({ model: [], degrees }));

async function expectReadyOnce(id: string) {
  expect((await answerFor(id)).analysis).toMatchObject(await analyze(wav));
  const clip = await getRecord(id);
  expect(clip.dueAt).toBeUndefined();
  expect(new Set((await listChunks(id)).map((chunk) => chunk.extraction))).toEqual(
    new Set([clip.extraction.id]),
  );
}

describe('an event', () => {
  it('that comes twice at once, and again late, changes nothing more', async () => {
    const { id, event } = await uploaded();
    await Promise.all([extract(event), extract(event)]);
    await expectReadyOnce(id);
    const ready = await getRecord(id);
    await extract(event);
    await extract({ clipId: id });
    expect(await getRecord(id)).toEqual(ready);
  });

  it('that overtakes an earlier one does not make the later audio count', async () => {
    const { id, clip, event } = await uploaded();
    const second = await putAudio(clip.audioKey, speechWav({ pitchHz: 220 }));
    await extract(createdEvent(clip.audioKey, second));
    await extract(event);
    await expectReadyOnce(id);
    expect(await placesHolding(clip.audioKey)).toEqual(['clips', 'audio']);
  });

  it('that comes after a delete brings nothing back', async () => {
    const { id, clip, event } = await uploaded();
    await eraseClip(clip, now);
    await extract(event);
    expect(await placesHolding(id)).toEqual([]);
  });

  it('that is lost is made up for by the sweep', async () => {
    const { id } = await uploaded();
    await sweepAndDeliver(later(DAY));
    await expectReadyOnce(id);
  });
});

describe('an extractor', () => {
  const writeSomething = (clip: string) =>
    writeDocuments([{ clip, extraction: 'first', name: 'n', bytes: wav }]);

  it.each([
    ['its claim has lapsed', later(120), {}],
    ['a restart', now, { restarted: true }],
  ])('that died is replaced after %s, and what it left is cleared', async (_, time, event) => {
    const { id } = await inWork();
    await writeSomething(id);
    await sweepAndDeliver(now);
    expect((await getRecord(id)).status).toBe('processing');
    await sweepAndDeliver(time, event);
    await expectReadyOnce(id);
  });

  it('that was taken for dead does not disturb the one that took over', async () => {
    const { id, clip } = await inWork();
    await sweepAndDeliver(later(120));
    await extractClip(clip);
    await expectReadyOnce(id);
  });

  it('whose clip is deleted under it leaves nothing, whether it finishes or dies', async () => {
    const [finishing, dying] = [await inWork(), await inWork()];
    interfere(async (message) => {
      if (target(message) !== 'BatchWriteItem') return undefined;
      interfere();
      await eraseClip(finishing.clip, now);
    });
    await extractClip(finishing.clip);
    expect(await placesHolding(finishing.id)).toEqual([]);

    await eraseClip(dying.clip, now);
    await writeSomething(dying.id);
    await sweepAndDeliver(later(120));
    expect(await placesHolding(dying.id)).toEqual([]);
  });
});

describe('a clip that cannot be finished', () => {
  it.each([
    ['kills every extractor', { attempts: MOST_ATTEMPTS }, /broke off/],
    ['no extractor ever takes', { sweeps: MOST_SWEEPS }, /for a day/],
  ])('fails with a reason when it %s', async (_, history, reason) => {
    const { id, clip } = await inWork();
    await changeRecord(clip, (current) => ({ ...current, ...history }));
    await sweepAndDeliver(later(120));
    expect(await getRecord(id)).toMatchObject({
      status: 'failed',
      error: { message: expect.stringMatching(reason) },
    });
  });

  it('expires if its audio never comes, and takes none afterwards', async () => {
    const [form, body] = ['awaiting_upload', 'receiving'].map((status) =>
      clipRecord({ status, dueAt: after(now, 60) }),
    );
    await Promise.all([form, body].map(createRecord));
    await sweepAndDeliver(now, { restarted: true });
    expect(await getRecord(form.id)).toEqual(form);
    await sweepAndDeliver(later(61));
    await extract(createdEvent(form.audioKey, await putAudio(form.audioKey, wav)));
    expect(await getRecord(form.id)).toMatchObject({
      status: 'failed',
      error: { code: 'upload_expired' },
    });
    expect([await placesHolding(form.id), await placesHolding(body.id)]).toEqual([['clips'], []]);
  });
});

describe('storage', () => {
  it('that does one request of each batch loses nothing', async () => {
    const direct = new DynamoDBClient({ endpoint: storage.env.AWS_ENDPOINT_URL_DYNAMODB });
    interfere(async (message, forward) => {
      if (!target(message)?.startsWith('Batch')) return undefined;
      const [[table, all]] = Object.entries(JSON.parse(String(message.body)).RequestItems);
      if (all.Keys) {
        const [first, ...rest] = JSON.parse((await forward()).body).Responses[table];
        const Keys = rest.map(({ id, clip, part }) => (id ? { id } : { clip, part }));
        const answer = {
          Responses: { [table]: first ? [first] : [] },
          UnprocessedKeys: { [table]: { Keys } },
        };
        return { status: 200, body: JSON.stringify(answer) };
      }
      const first = JSON.parse(JSON.stringify(all[0]), (key, value) =>
        key === 'B' ? Buffer.from(value, 'base64') : value,
      );
      await direct.send(new BatchWriteItemCommand({ RequestItems: { [table]: [first] } }));
      return { status: 200, body: JSON.stringify({ UnprocessedItems: { [table]: all.slice(1) } }) };
    });
    const uploads = [await uploaded({ name: 'partial' }), await uploaded({ name: 'partial' })];
    for (const { event } of uploads) await extract(event);
    expect((await listClips({ name: 'partial' }, 10)).clips).toHaveLength(2);
    await expectReadyOnce(uploads[0].id);
    expect(await listChunks(uploads[0].id)).toHaveLength(4);
  });

  it.each([
    ['throttles', (m) => target(m) === 'BatchWriteItem' && dynamoError(400, 'ThrottlingException')],
    [
      'has a full disk',
      (m) => target(m) === 'BatchWriteItem' && dynamoError(500, 'InternalServerError'),
    ],
    ['cannot serve the audio', (m) => m.headers.range && { status: 503, body: '' }],
  ])('that %s uses up no attempt, and the clip is finished afterwards', async (_, fault) => {
    const { id, event } = await uploaded();
    interfere((message) => fault(message) || undefined);
    await expect(extract(event)).rejects.toThrow();
    interfere();
    expect(await getRecord(id)).toMatchObject({ status: 'processing', attempts: 0 });
    await extract(event);
    await expectReadyOnce(id);
  });

  it('that carries out each write but reports a fault does no harm', async () => {
    const { id, event } = await uploaded();
    const seen = new Set();
    interfere(async (message, forward) => {
      if (target(message) !== 'PutItem' || seen.has(String(message.body))) return undefined;
      seen.add(String(message.body));
      await forward();
      return dynamoError(500, 'InternalServerError');
    });
    await extract(event);
    await expectReadyOnce(id);
  });

  it('that fails during an erasure leaves the clip hidden, for the sweep to finish', async () => {
    const { id, clip, event } = await uploaded({ name: 'half erased' });
    await extract(event);
    interfere((message) => (message.method === 'DELETE' ? { status: 503, body: '' } : undefined));
    await expect(eraseClip(clip, now)).rejects.toThrow();
    interfere();
    expect(await placesHolding('half erased')).toEqual([]);
    await sweepAndDeliver(later(120));
    expect(await placesHolding(id)).toEqual([]);
  });
});

describe('a clip with features of an earlier version', () => {
  async function outdated() {
    const { id, event } = await uploaded();
    await extract(event);
    return changeRecord(await getRecord(id), (clip) => ({
      ...clip,
      extraction: { ...clip.extraction, versions: {} },
    }));
  }

  it('is extracted again', async () => {
    const { id } = await outdated();
    await requestExtraction(id, now);
    await extract(queue[0]);
    await expectReadyOnce(id);
  });

  it('keeps its last analysis when its audio has expired, and refuses a pinned model', async () => {
    const { id, audioKey } = await outdated();
    await eraseAudio(audioKey);
    await requestExtraction(id, now);
    await extract(queue[0]);
    const { status, analysis } = await answerFor(id, 3);
    expect([status, analysis.voices[0].warnings.at(-1).code]).toEqual([
      'ready',
      'features_outdated',
    ]);
    expect(analysis.voices[0].traits).toEqual(
      (await analyze(wav, { degrees: 3 })).voices[0].traits,
    );
    const pinned = await scoringFor({ model: [analysis.models.traits], degrees: 5 });
    await expect(clipAnswer(await getRecord(id), pinned)).rejects.toMatchObject({
      code: 'incompatible_model',
    });
  });
});
