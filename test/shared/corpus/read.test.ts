import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { readCorpus } from '../../../shared/corpus/read.ts';

function read(clips, ratings) {
  const folder = mkdtempSync(join(tmpdir(), 'corpus-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  mkdirSync(join(folder, 'audio'));
  for (const name of ['a.wav', 'é.wav'.normalize('NFD')])
    writeFileSync(join(folder, 'audio', name), '');
  writeFileSync(join(folder, 'clips.csv'), clips);
  if (ratings) writeFileSync(join(folder, 'ratings.csv'), ratings);
  return readCorpus(folder);
}

it('finds files under Windows paths and composed accents, and keeps speaker 007', async () => {
  const corpus = await read(
    'Clip;Speaker;Sex\r\nC:\\study\\audio\\a.wav;007;male\r\naudio/é.wav;7;\r\n',
    'clip,softness,note\naudio/a.wav,3,x\n.\\audio\\é.wav,4,',
  );
  expect(corpus.clips.map(({ clip, speaker, groups }) => [clip, speaker, groups])).toEqual([
    ['audio/a.wav', '007', { sex: 'male' }],
    ['audio/é.wav', '7', {}],
  ]);
  expect(corpus.ratings).toEqual([
    { clip: 'audio/a.wav', softness: 3 },
    { clip: 'audio/é.wav', softness: 4 },
  ]);
  expect(corpus.notes).toEqual(['ratings.csv: the column "note" was ignored.']);
});

it.each([
  ['clip,speaker\naudio/x.wav,1', undefined, /clips.csv[\s\S]*row 2: the file "audio\/x.wav"/],
  ['clip,sex\naudio/a.wav,male', undefined, /no "speaker" column/],
  ['clip,speaker\naudio/a.wav,1\naudio/a.wav,2', undefined, /row 3.*already has the speaker/],
  [
    'clip,speaker\naudio/a.wav,1',
    'clip,q1\naudio/é.wav,2',
    /ratings.csv[\s\S]*row 2.*not in clips.csv/,
  ],
  [
    'clip,speaker,voice\naudio/a.wav,1,0\naudio/a.wav,2,1',
    'clip,q1\naudio/a.wav,2',
    /row 2.*several voices/,
  ],
])(
  'refuses a corpus whose tables do not fit, and names the row (%#)',
  async (clips, ratings, message) => {
    await expect(read(clips, ratings)).rejects.toThrow(message);
  },
);
