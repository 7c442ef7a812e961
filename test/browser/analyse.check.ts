import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { LIMITS, TRAITS } from '../../functions/contract/client.ts';
import { synthesiseSpeech } from '../support/speech.ts';
import { encodeWav } from '../support/wav.ts';
import { button, inspect, MARKUP, SAMPLE, serveConsole } from './console.ts';

const site = serveConsole();

const upload = (name: string, bytes: Uint8Array | string) => ({
  name,
  mimeType: 'audio/wav',
  buffer: Buffer.from(bytes),
});
const clipsNamed = async (name: string) => (await site.client.listClips({ query: { name } })).items;
const traitsOn = (page) => page.getByRole('group', { name: 'Traits' });

/** Two people who take turns of ten seconds, each on a channel of their own. */
function call(seconds: number) {
  const channels = [110, 210].map((pitchHz, side) => {
    const turn = synthesiseSpeech({ seconds: 9, pitchHz, seed: side + 1 });
    const samples = new Float32Array(seconds * 8000);
    for (let at = 10 * side; at < seconds; at += 20) samples.set(turn, at * 8000);
    return samples;
  });
  return encodeWav(channels, 8000);
}

describe('Analyse', () => {
  it("shows the service's scores for a file, and stores nothing unless asked to", async () => {
    const page = await site.open();
    await page.getByText('No recording yet').waitFor();
    expect(page.url()).toBe(`${site.service.url}/#/analyse`);
    await inspect(page, 'analyse-empty');

    await page.getByLabel('Keep in Clips').uncheck();
    await page.getByLabel('Audio files').setInputFiles(SAMPLE);
    const [voice] = (await site.client.analyze({ bytes: readFileSync(SAMPLE) })).voices;
    const text = await traitsOn(page).innerText();
    for (const trait of TRAITS) {
      const { percentile, interval, reliability, reasons } = voice.traits[trait];
      const [low, high] = interval.map(Math.round);
      expect(text).toContain(`${Math.round(percentile)} of 100, likely ${low} to ${high}`);
      expect(text).toContain(`${reliability} reliability`);
      for (const reason of reasons) expect(text).toContain(reason.text);
    }
    expect(await page.getByRole('group', { name: 'Friendliness' }).innerText()).toContain(
      `${voice.friendliness.degree.toFixed(1)} of 10`,
    );
    await page.getByText('not facts about a person').waitFor();
    await inspect(page, 'analyse');
    expect(await clipsNamed('hello.wav')).toEqual([]);

    await button(page, 'Play').click();
    await page
      .getByRole('timer')
      .getByText(/^0:0[1-9]/)
      .waitFor();
  });

  it('records through the microphone, and keeps the clip under its speaker', async () => {
    const page = await site.open();
    await page.getByLabel('Speaker').fill('me');
    await button(page, 'Record').click();
    await button(page, /^Stop (?!0:0[0-2])/).click();
    await traitsOn(page).getByText('Extraversion').waitFor();
    const { items } = await site.client.listClips({ query: { speaker: 'me' } });
    expect(items).toHaveLength(1);
    expect(items[0].analysis.voices[0].speechSeconds).toBeGreaterThan(LIMITS.traitSpeechSeconds);
  });

  it('names the fault of a bad file, and analyses the one beside it', async () => {
    const page = await site.open();
    const files = [upload('notes.wav', 'Not audio.'), upload(MARKUP, readFileSync(SAMPLE))];
    await page.getByLabel('Audio files').setInputFiles(files);
    const shown = await page.getByRole('alert').innerText();
    expect(shown).toContain((await clipsNamed('notes.wav'))[0].error.message);
    await traitsOn(page).waitFor();
    await page.getByText(MARKUP).waitFor();
    await inspect(page, 'analyse-error');
  });

  it('draws a format that the browser cannot play, and says so', async () => {
    const page = await site.open();
    const file = upload('line.sln', encodeWav([synthesiseSpeech({ seconds: 3 })], 8000).slice(44));
    await page.getByLabel('Audio files').setInputFiles(file);
    await page.getByText('cannot play this recording').waitFor();
    await page
      .getByRole('img', { name: /of Voice 1/ })
      .getByText('0:01')
      .waitFor();
    expect(await button(page, 'Play').isDisabled()).toBe(true);
  });

  it('keeps a file while the connection is down, and stores it once', async () => {
    const page = await site.open();
    await page.getByText('No recording yet').waitFor();
    await page.context().setOffline(true);
    await page.getByLabel('Audio files').setInputFiles(upload('late.wav', readFileSync(SAMPLE)));
    await page.getByText('could not be reached').waitFor();
    await page.context().setOffline(false);
    await button(page, 'Try again').click();
    await traitsOn(page).waitFor();
    expect(await clipsNamed('late.wav')).toHaveLength(1);
  });

  it('uploads a long call with progress, and plays a moment without decoding the call', async () => {
    const page = await site.open();
    await page.getByLabel('Keep in Clips').uncheck();
    await page.evaluate(
      "BaseAudioContext.prototype.decodeAudioData = () => reportError('Decoded')",
    );
    await page.getByLabel('Audio files').setInputFiles(upload('call.wav', call(140)));
    await page.getByText('only 4.0 MB can be analysed without storing').waitFor();

    const network = await page.context().newCDPSession(page);
    const limit = (uploadThroughput: number) =>
      network.send('Network.emulateNetworkConditions', {
        offline: false,
        latency: 0,
        downloadThroughput: -1,
        uploadThroughput,
      });
    await network.send('Network.enable');
    await limit(200_000);
    await page.getByLabel('Keep in Clips').check();
    await page.getByLabel('Number of voices').selectOption('2 voices');
    await button(page, 'Try again').click();
    await page.getByText(/Uploading, \d+/).waitFor();
    await limit(1e9);

    await page.getByRole('link', { name: 'Open in Clips' }).click();
    await page.getByRole('heading', { name: 'call.wav' }).waitFor();
    const lane = page.getByRole('img', { name: /of Voice 2/ });
    const { width } = await lane.boundingBox();
    const [{ id }] = await clipsNamed('call.wav');
    const { timeline } = (await site.client.getClip({ params: { id } })).analysis.voices[1];
    const { start, end } = timeline.find((moment) => moment.end > 91);
    await lane.click({ position: { x: (width * (start + end)) / 2 / 140, y: 70 } });
    await page
      .getByRole('timer')
      .getByText(/^1:(29|3\d)/)
      .waitFor();
    await page.getByText('30 s', { exact: true }).click();
    await lane.getByText('1:40').waitFor();
    await lane.getByText('0:30').waitFor({ state: 'detached' });
    // It stops by itself at the end of the moment, before the other voice's turn.
    await button(page, 'Play').waitFor();
    expect(await page.getByRole('timer').innerText()).toMatch(/^1:3\d/);
    await page.getByRole('tab', { name: 'Voice 2' }).click();
    await inspect(page, 'clip-call');

    await button(page, 'Edit').click();
    await page.getByLabel('Speaker of voice 2').fill('caller');
    await button(page, 'Save').click();
    await page.getByRole('tab', { name: 'caller' }).waitFor();
    const [{ analysis }] = await clipsNamed('call.wav');
    expect(analysis.voices.map(({ speaker }) => speaker)).toEqual([null, 'caller']);
  });
});
