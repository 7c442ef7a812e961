import { useEffect, useState } from 'react';
import { client } from '../service/session.ts';
import { mayHaveExpired, UNPLAYABLE } from './playback-fault.ts';

/** A file on this device, or the id of a stored clip. */
export type AudioSource = Blob | string;

/** An element that streams the recording, so that a long call is never held or decoded whole. */
export function useAudio(source: AudioSource): { media?: HTMLAudioElement; problem?: Error } {
  const [media, setMedia] = useState<HTMLAudioElement>();
  const [problem, setProblem] = useState<Error>();
  useEffect(() => {
    const audio = new Audio();
    const leaving = new AbortController();
    const { signal } = leaving;
    let linkedAt = Infinity;

    async function addressOf(id: string): Promise<string> {
      const link = await client.getClipAudio({ params: { id }, signal });
      linkedAt = Date.now();
      return link.url;
    }

    async function load(): Promise<void> {
      const { currentTime, paused } = audio;
      try {
        audio.src =
          typeof source === 'string' ? await addressOf(source) : URL.createObjectURL(source);
        audio.currentTime = currentTime;
        audio.autoplay = !paused;
      } catch (error) {
        if (signal.aborted) return;
        setProblem(error as Error);
      }
      setMedia(audio);
    }

    // A call can outlast its link, and then goes on from the same place under a new one.
    const recover = () => (mayHaveExpired(linkedAt) ? load() : setProblem(new Error(UNPLAYABLE)));
    audio.addEventListener('error', recover, { signal });
    audio.preload = 'metadata';
    load();
    return () => {
      leaving.abort();
      audio.pause();
      URL.revokeObjectURL(audio.src);
    };
  }, [source]);
  return { media, problem };
}
