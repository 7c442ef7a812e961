import { containerOf } from './formats.ts';
import { type Admit, type Runs, unsupported } from './reader.ts';
import type { AudioOptions, ByteSource } from './stream.ts';

export async function* readAny(source: ByteSource, _options: AudioOptions, admit: Admit): Runs {
  const container = containerOf(await source.read(0, 16));
  if (container === 'wav') return yield* (await import('./containers/wav.ts')).read(source, admit);
  if (container === 'flac') return yield* (await import('./containers/flac.ts')).read(source);
  throw unsupported('This file');
}
