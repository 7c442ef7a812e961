import { readdirSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { openAudio } from '../../shared/audio/open.ts';
import { withFileSource } from '../../shared/audio/sources.ts';
import { isKeptForChecks, speakersOf } from '../support/dialogues.ts';
import { joined, mixed, RATE_HZ } from '../support/sounds.ts';

/** Where Debian's packages put their files. */
const SHARE = process.env.DEMEANOR_SHARE ?? '/usr/share';
const MUSIC = ['games/singularity/music', 'hyperrogue/music', 'scummvm/drascula/audio'];
const PROMPTS = ['en_US_f_Allison', 'fr_CA_f_June', 'it_IT_m_Carlo', 'ru_RU_f_IvrvoiceRU'];
const PROMPTS_PER_VOICE = 200;
const NOT_SPEECH = /beep|tone|monkeys|silence|join|leave/;
const MUSIC_SECONDS = 60;

export const SPEECH_CREDIT =
  'CREMA-D (Cao et al. 2014, ODbL 1.0) and the Asterisk prompts in English, French, Italian and Russian (CC BY and CC BY-SA 3.0)';
export const MUSIC_CREDIT =
  "Debian's singularity-music, hyperrogue-music (both Creative Commons) and drascula-music (Alcachofa Soft's free licence)";

/** The first minute of every piece of music that is fitted on. */
export async function fittingMusic(): Promise<Float32Array[]> {
  const pieces = [];
  for (const path of MUSIC.flatMap(audioIn)) pieces.push(await opening(path, MUSIC_SECONDS));
  return pieces;
}

export interface Clip {
  samples: Float32Array;
  /** The emotion acted or, for announcers, a run of prompts. */
  mood: string;
}

/** The recordings of every speaker who is fitted on. */
export async function fittingSpeakers(): Promise<
  { acted: boolean; sex?: string; clips: Clip[] }[]
> {
  const actors = speakersOf('crema-d').filter((speaker) => !isKeptForChecks(speaker));
  const prompts = PROMPTS.map((voice) =>
    audioIn(`asterisk/sounds/${voice}`)
      .filter(
        (path) =>
          !NOT_SPEECH.test(path.slice(SHARE.length)) && !/digits|letters|phonetic/.test(path),
      )
      .slice(0, PROMPTS_PER_VOICE),
  );
  const speakers = [];
  for (const [i, paths] of [...actors.map((actor) => actor.paths), ...prompts].entries()) {
    const clips = [];
    for (const [n, path] of paths.entries()) {
      const mood = i < actors.length ? basename(path).split('_')[2] : String(Math.floor(n / 15));
      clips.push({ samples: await opening(path, 10), mood });
    }
    speakers.push({ acted: i < actors.length, sex: actors[i]?.sex, clips });
  }
  return speakers;
}

/** Writes parameters where the product reads them, to four significant digits. */
export function saveFitted(
  name: string,
  source: string,
  tables: Record<string, ArrayLike<number>>,
): void {
  const rounded = Object.entries(tables).map(([key, values]) => [
    key,
    Array.from(values, (value) => Number(value.toPrecision(4))),
  ]);
  const path = resolve(import.meta.dirname, `../../shared/voices/fitted/${name}.json`);
  writeFileSync(path, `${JSON.stringify({ source, ...Object.fromEntries(rounded) })}\n`);
}

function audioIn(folder: string): string[] {
  return readdirSync(join(SHARE, folder), { recursive: true, encoding: 'utf8' })
    .filter((name) => /\.(ogg|wav)$/.test(name))
    .sort()
    .map((name) => join(SHARE, folder, name));
}

function opening(path: string, seconds: number): Promise<Float32Array> {
  return withFileSource(path, async (source) => {
    const parts: Float32Array[] = [];
    let length = 0;
    for await (const block of (await openAudio(source)).blocks) {
      parts.push(block.reduce(mixed).slice());
      length += block[0].length;
      if (length >= seconds * RATE_HZ) break;
    }
    return joined(...parts).subarray(0, seconds * RATE_HZ);
  });
}
