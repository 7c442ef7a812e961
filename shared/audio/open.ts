import { LIMITS } from '../limits.ts';
import { admitRate, admitSize, admitUpTo } from './admit.ts';
import { buffered } from './bytes.ts';
import type { Run, Runs } from './reader.ts';
import { corrupt } from './reader.ts';
import { readAny } from './recognise.ts';
import { Resampler } from './resample.ts';
import { mendAndCountClipped, withChannels } from './samples.ts';
import type { AudioOptions, AudioStream, ByteSource } from './stream.ts';

/**
 * Opens a recording of any format that we read. It is decoded as its blocks are asked for, so
 * memory does not depend on its length.
 */
export async function openAudio(
  source: ByteSource,
  options: AudioOptions = {},
): Promise<AudioStream> {
  admitSize(source.size);
  const admit = admitUpTo(options.maxSeconds ?? LIMITS.fileSeconds);
  const runs = readAny(buffered(source), options, admit);
  let next = await nextRun(runs);
  if (next.done && !next.value) throw corrupt('the file ends before any of its sound');
  const channels = next.done ? 1 : next.value.channelData.length;
  admit({ channels });

  async function* blocks(): AsyncGenerator<Float32Array[]> {
    const clipped = new Array<number>(channels).fill(0);
    let count = 0;
    let seconds = 0;
    let resampler: Resampler | undefined;
    try {
      for (; !next.done; next = await nextRun(runs)) {
        const { sampleRate } = next.value;
        const run = withChannels(next.value.channelData, channels);
        admitRate(sampleRate);
        count += run[0].length;
        seconds += run[0].length / sampleRate;
        admit({ seconds });
        run.forEach((samples, channel) => {
          clipped[channel] += mendAndCountClipped(samples);
        });
        if (resampler?.rateHz !== sampleRate) {
          if (resampler) yield* resampler.end();
          resampler = new Resampler(sampleRate, channels);
        }
        yield* resampler.push(run);
      }
      if (resampler) yield* resampler.end();
      stream.truncated = !next.value;
      stream.clippedShare = clipped.map((samples) => samples / Math.max(count, 1));
    } finally {
      await runs.return(false);
    }
  }

  const stream: AudioStream = { channels, blocks: blocks(), truncated: false, clippedShare: [] };
  return stream;
}

/** Decoders give empty runs while they read headers. */
async function nextRun(runs: Runs): Promise<IteratorResult<Run, boolean>> {
  for (;;) {
    const next = await runs.next();
    if (next.done || next.value.channelData[0]?.length > 0) return next;
  }
}
