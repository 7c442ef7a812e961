import { setTimeout as sleep } from 'node:timers/promises';
import { createClient } from '../../functions/contract/client.ts';
import { putItems } from '../../functions/storage/batches.ts';
import type { ReadyClip } from '../../functions/storage/clip.ts';
import { getRecord, toClipItem } from '../../functions/storage/clip-records.ts';
import { writeDocuments } from '../../functions/storage/documents.ts';
import { encodeVoice } from '../../functions/storage/feature-bytes.ts';
import { readSummaries } from '../../functions/storage/features.ts';
import {
  firstLinks,
  isBeingErased,
  linkEntry,
  linkList,
} from '../../functions/storage/speakers.ts';
import { clipRecord, speechWav } from '../support/clips.ts';
import { startService } from '../support/service.ts';
import { medianTimes, ms } from './requests.ts';
import type { Row } from './row.ts';

const FEW = 1000;
const MANY = 100_000;
const CLIPS_PER_SPEAKER = 20;
/** The last tenth of the clips belong to one speaker, who is erased at the end. */
const PROLIFIC = MANY / 10;

const idOf = (index: number) => `c${index}`;

/** Stores copies of one extracted clip, with its features, as the extractor would have. */
async function storeCopies(original: ReadyClip, from: number, to: number) {
  const [summary] = await readSummaries([{ clip: original, voice: 0 }]);
  const document = {
    extraction: original.extraction.id,
    name: 'summary.0',
    bytes: encodeVoice(summary),
  };
  for (let start = from; start < to; start += FEW) {
    const clips = Array.from({ length: FEW }, (_, offset) => {
      const index = start + offset;
      return clipRecord({
        id: idOf(index),
        speaker:
          index >= MANY - PROLIFIC ? 'prolific' : `s${Math.floor(index / CLIPS_PER_SPEAKER)}`,
        recordedAt: new Date(Date.UTC(2020, 0, 1, 0, index)).toISOString(),
        status: 'ready',
        extraction: original.extraction,
      });
    });
    await writeDocuments(clips.map(({ id }) => ({ ...document, clip: id })));
    await putItems('clips', clips.map(toClipItem));
    await putItems(
      'speakers',
      clips.map((clip) => ({ list: linkList(clip.speaker), entry: linkEntry(clip) })),
    );
  }
}

export default async (): Promise<Row[]> => {
  const service = await startService();
  Object.assign(process.env, service.awsEnv);
  try {
    const client = createClient({ url: service.url, key: service.adminKey });
    const { id } = await client.waitForClip((await client.upload(speechWav({ seconds: 10 }))).id);
    const original = (await getRecord(id)) as ReadyClip;
    let draws = 0;
    const anyOf = (count: number) => (++draws * 7919) % Math.min(count, MANY - PROLIFIC);
    const reads = (count: number) =>
      medianTimes(100, [
        () => client.compare({ query: { a: `clip:${idOf(anyOf(count))}`, b: `clip:${id}` } }),
        () => client.listClips(),
        () =>
          client.getSpeaker({
            params: { id: `s${Math.floor(anyOf(count) / CLIPS_PER_SPEAKER)}` },
          }),
      ]);
    await storeCopies(original, 0, FEW);
    // The first pass of each size lets the compiler and the database settle.
    await reads(FEW);
    const few = await reads(FEW);
    await storeCopies(original, FEW, MANY);
    await reads(MANY);
    const many = await reads(MANY);
    const rows = ['A comparison', 'A page of 50 clips', 'A profile of 20 clips'].map((what, i) => ({
      what: `${what}, ${MANY} clips stored`,
      ours: ms(many[i]),
      beside: `with ${FEW}: ${ms(few[i])}`,
      result: `${(many[i] / few[i]).toFixed(2)} times as long`,
      target: 'at most 1.2 times',
      met: many[i] <= 1.2 * few[i],
    }));

    const kinds = [
      { what: 'clips', subject: (i: number) => `clip:${idOf(i)}`, rounds: 9 },
      {
        what: `speakers of ${CLIPS_PER_SPEAKER} clips`,
        subject: (i: number) => `speaker:s${i}`,
        rounds: 2,
      },
    ];
    for (const { what, subject, rounds } of kinds) {
      const rank = (count: number) => async () => {
        const subjects = Array.from({ length: count }, (_, i) => subject(i));
        const { items } = await client.rank({ body: { by: 'extraversion', subjects } });
        if (items.length !== count)
          throw new Error(`Only ${items.length} of ${count} were ranked.`);
      };
      const [hundred, thousand] = await medianTimes(rounds, [rank(100), rank(1000)]);
      rows.push({
        what: `Ranking 1,000 ${what}`,
        ours: ms(thousand),
        beside: `100: ${ms(hundred)}`,
        result: `${(thousand / hundred).toFixed(1)} times as long`,
        target: 'at most 10 times',
        met: thousand <= 10 * hundred,
      });
    }

    const start = performance.now();
    await client.deleteSpeaker({ params: { id: 'prolific' } });
    while ((await isBeingErased('prolific')) && performance.now() - start < 900_000)
      await sleep(500);
    const isErased =
      (await firstLinks('prolific', 1)).length === 0 && !(await getRecord(idOf(MANY - 1)));
    const ours = `${((performance.now() - start) / 1000).toFixed(0)} s`;
    const result = isErased ? 'finished' : 'unfinished';
    return [
      ...rows,
      {
        what: `Erasing a speaker with ${PROLIFIC} clips`,
        ours,
        beside: '',
        result,
        target: 'finishes',
        met: isErased,
      },
    ];
  } finally {
    await service.stop();
  }
};
