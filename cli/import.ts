import { basename, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { readCorpus } from '../shared/corpus/read.ts';
import { UsageError } from './arguments.ts';
import { errorLine } from './failure.ts';
import { importClips } from './import-clips.ts';
import { importRatings } from './import-ratings.ts';
import { connect } from './service.ts';
import { printable } from './table.ts';

export const usage = `Usage: demeanor import CORPUS [--json]

Uploads a corpus's clips to a service, waits until they are analysed, and sends its ratings.
It is safe to run again: it sends only what the service does not hold.
DEMEANOR_URL and DEMEANOR_API_KEY name the service and an admin key.

  --json                 print the counts and failures as JSON

Example:
  DEMEANOR_URL=http://127.0.0.1:7070 DEMEANOR_API_KEY=dmn_... demeanor import my-corpus`;

export async function run(args: string[]): Promise<number> {
  const options = { json: { type: 'boolean' } } as const;
  const { positionals, values } = parseArgs({ args, options, allowPositionals: true });
  if (positionals.length !== 1) throw new UsageError("give one corpus's folder.");
  const client = connect();
  const corpus = await readCorpus(positionals[0]);
  for (const note of corpus.notes) console.error(printable(note));

  const { stored, failures } = await importClips(client, corpus.clips);
  const uploaded = [...stored.values()].filter(({ isNew }) => isNew).length;
  const clips = { uploaded, alreadyThere: stored.size - uploaded, failed: failures.length };
  for (const { clip, error } of failures) console.error(errorLine(clip, error));
  const ratings = await importRatings(
    client,
    corpus.ratings,
    stored,
    basename(resolve(positionals[0])),
  );

  console.log(
    values.json
      ? JSON.stringify({ clips, ratings, failures })
      : `Clips: ${uploaded} uploaded, ${clips.alreadyThere} already there, ${clips.failed} failed.
Ratings: ${ratings.sent} sent, ${ratings.alreadyThere} already there, ${ratings.leftOut} left out with their clips.${ratings.batches.map((batch) => `\nBatch: ${batch}`).join('')}`,
  );
  return failures.length > 0 ? 1 : 0;
}
