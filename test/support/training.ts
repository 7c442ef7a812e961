import { setTimeout as sleep } from 'node:timers/promises';
import pMap from 'p-map';
import { syntheticSpeaker } from './rated-voices.ts';

/** Plain HTTP against a service, so that statuses and bodies are seen as a caller sees them. */
export function httpFor({ url, adminKey }) {
  async function call(method: string, path: string, body?, key = adminKey) {
    const isJson = body !== undefined && typeof body !== 'string' && !(body instanceof Uint8Array);
    const type = isJson ? 'application/json' : typeof body === 'string' ? 'text/csv' : undefined;
    const response = await fetch(url + path, {
      method,
      headers: { authorization: `Bearer ${key}`, ...(type && { 'content-type': type }) },
      body: isJson ? JSON.stringify(body) : body,
    });
    const text = await response.text();
    const json = response.headers.get('content-type')?.includes('json');
    return {
      status: response.status,
      headers: response.headers,
      body: json ? JSON.parse(text) : text,
    };
  }

  /** The body of an answer that must be a success. */
  async function ok(method: string, path: string, body?, key?) {
    const answer = await call(method, path, body, key);
    if (answer.status >= 300) throw new Error(`${method} ${path}: ${JSON.stringify(answer.body)}`);
    return answer.body;
  }

  async function upload(wav: Uint8Array, query: Record<string, string>) {
    const { id } = await ok('POST', `/v1/clips?${new URLSearchParams(query)}`, wav);
    await until(async () => (await ok('GET', `/v1/clips/${id}?wait=20`)).status !== 'processing');
    return id;
  }

  async function finished(id: string) {
    return until(async () => {
      const run = await ok('GET', `/v1/trainings/${id}`);
      return run.status !== 'running' && run;
    });
  }

  return {
    call,
    ok,
    upload,
    finished,
    train: async (request?) => finished((await ok('POST', '/v1/trainings', request)).id),
    uploadSpeakers: (first: number, count: number) =>
      pMap(
        Array.from({ length: count }, (_, i) => syntheticSpeaker(first + i)),
        async (voice) => ({
          ...voice,
          id: await upload(voice.wav, { name: voice.name, speaker: voice.speaker }),
        }),
        { concurrency: 4 },
      ),
  };
}

/** The first answer that is not false. The test's own timeout bounds it. */
export async function until(ask) {
  for (;;) {
    const answer = await ask();
    if (answer) return answer;
    await sleep(150);
  }
}
