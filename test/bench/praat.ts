import { execFileSync } from 'node:child_process';
import { copyFileSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { dataPath } from '../support/data.ts';
import { praatCommand, readInPraat } from '../support/praat.ts';
import { temporaryFolder } from '../support/temporary.ts';

/** The built command line. */
export const DEMEANOR = [process.execPath, resolve(import.meta.dirname, '../../dist/cli/main.js')];

/** What a phonetician would measure for the same features, of the file just read. */
const ANALYSIS = `sound = selected ("Sound")
pitch = To Pitch (ac): 0.01, 75, 15, "no", 0.03, 0.45, 0.01, 0.35, 0.14, 600
plusObject: sound
pulses = To PointProcess (cc)
jitter = Get jitter (local): 0, 0, 0.0001, 0.02, 1.3
plusObject: sound
shimmer = Get shimmer (local): 0, 0, 0.0001, 0.02, 1.3, 1.6
selectObject: sound
intensity = To Intensity: 75, 0.01, "yes"
selectObject: sound
harmonicity = To Harmonicity (cc): 0.01, 75, 0.1, 1
selectObject: sound
formants = To Formant (burg): 0.01, 4, 4000, 0.025, 50
removeObject: sound, pitch, pulses, intensity, harmonicity, formants`;

/** The wall time of a whole process that is held to the first core. It throws if that fails. */
export function oneCoreMs(command: string[]): number {
  const start = performance.now();
  execFileSync('taskset', ['--cpu-list', '0', ...command], { stdio: 'ignore' });
  return performance.now() - start;
}

/** The time that one Praat process takes to analyse all of the files, on one core. */
export function praatMs(paths: string[]): number {
  return oneCoreMs(
    praatCommand(paths.map((path) => `${readInPraat(path)}\n${ANALYSIS}\n`).join('')),
  );
}

/** A new folder of the personality corpus's 10 s clips: the first `count`, or all. */
export function clipFolder(count?: number): { folder: string; paths: string[] } {
  const folder = temporaryFolder();
  const names = readdirSync(dataPath('sspnet/audio')).sort().slice(0, count);
  for (const name of names) copyFileSync(dataPath('sspnet/audio', name), join(folder, name));
  return { folder, paths: names.map((name) => join(folder, name)) };
}
