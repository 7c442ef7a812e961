import Papa from 'papaparse';
import { beforeAll, describe, expect, it } from 'vitest';
import type { Clip } from '../../functions/contract/client.ts';
import { syntheticSpeaker } from '../support/rated-voices.ts';
import { button, confirm, downloaded, go, inspect, MARKUP, serveConsole } from './console.ts';

const site = serveConsole();

const FORMULA = '=1+1';
const PUNCTUATED = 'Zoë: a&b, c+d';
const NAMES = [
  { name: MARKUP, speaker: MARKUP },
  { name: FORMULA, speaker: PUNCTUATED },
  { name: 'third.wav', speaker: 'third' },
];

const link = (page, name: string) => page.getByRole('link', { name, exact: true });

describe('Clips and speakers', () => {
  let clips: Clip[];
  beforeAll(async () => {
    clips = await Promise.all(
      NAMES.map((names, i) => site.store(syntheticSpeaker(i, 6).wav, names)),
    );
  });

  it('lists, searches and exports clips, and their names stay text', async () => {
    const page = await site.open('Clips');
    await link(page, 'third.wav').waitFor();
    expect(await link(page, MARKUP).count()).toBe(2);
    await inspect(page, 'clips');

    const csv = await downloaded(page, 'Export CSV');
    const { data } = Papa.parse<Record<string, string>>(csv, {
      header: true,
      skipEmptyLines: true,
    });
    expect(data.map(({ name }) => name).sort()).toEqual([`'${FORMULA}`, MARKUP, 'third.wav']);
    const row = data.find(({ speaker }) => speaker === PUNCTUATED);
    const [{ traits }] = clips[1].analysis.voices;
    expect(Number(row['openness.percentile'])).toBe(traits.openness.percentile);

    await page.getByRole('searchbox').fill('nobody');
    await page.getByText('No clip matches').waitFor();
    await page.getByRole('searchbox').fill('ZOË');
    await link(page, FORMULA).waitFor();
    expect(await page.getByRole('row').count()).toBe(2);
  });

  it('shows a profile, and sets it beside another as the service compares them', async () => {
    const page = await site.open('Speakers');
    await link(page, PUNCTUATED).waitFor();
    await inspect(page, 'speakers');
    await link(page, PUNCTUATED).click();
    await page.getByText('Pooled over 1 clip').waitFor();
    await inspect(page, 'speaker');

    await page.getByRole('main').getByRole('link', { name: 'Compare' }).click();
    const choose = async (search: string, name: string) => {
      await page.getByRole('combobox', { name: 'Voice B' }).fill(search);
      await page.getByRole('option', { name, exact: true }).first().click();
      await link(page, name).waitFor();
      await page.getByRole('heading', { name: 'Openness' }).waitFor();
    };
    await choose('<img', MARKUP);
    const query = { a: `speaker:${PUNCTUATED}`, b: `speaker:${MARKUP}` };
    const { traits, friendliness } = await site.client.compare({ query });
    const openings = { a: PUNCTUATED, b: MARKUP, null: 'Too close to call' };
    const verdicts = await page.getByText(/is heard as more|^Too close/).allInnerTexts();
    expect(verdicts.map((text) => text.split(' is heard')[0])).toEqual(
      [...Object.values(traits), friendliness].map(({ higher }) => openings[higher]),
    );
    await inspect(page, 'compare');

    // The speaker's only clip is the same voice.
    await choose(FORMULA, FORMULA);
    expect(await page.getByText('Too close to call').count()).toBe(6);
  });

  it('ranks in the order that the service gives', async () => {
    const page = await site.open('Ranking');
    await page.getByLabel('Rank', { exact: true }).selectOption('Speakers');
    await page.getByLabel('By').selectOption('Friendliness');
    await page.getByText('From unfriendly to friendly').waitFor();
    const subjects = NAMES.map(({ speaker }) => `speaker:${speaker}`);
    const { items } = await site.client.rank({ body: { by: 'friendliness', subjects } });
    const shown = await page.getByRole('table').getByRole('link').allInnerTexts();
    expect(shown.map((name) => `speaker:${name}`)).toEqual(items.map(({ subject }) => subject));
    expect(await downloaded(page, 'Export CSV')).toContain(`${items[0].score},`);
    await inspect(page, 'ranking');
  });

  it('plays a stored clip under a new link when an old one fails', async () => {
    const page = await site.open('Clips');
    const isAudio = (url: URL) => url.searchParams.has('X-Amz-Signature');
    async function failLate(route) {
      await page.clock.setSystemTime(Date.now() + 16 * 60_000);
      await route.abort();
    }
    await page.route(isAudio, failLate, { times: 1 });
    const renewed = page.waitForResponse((response) => isAudio(new URL(response.url())));
    await link(page, 'third.wav').click();
    await renewed;
    await button(page, 'Play').click();
    await page
      .getByRole('timer')
      .getByText(/^0:0[1-9]/)
      .waitFor();
    expect(await page.getByRole('alert').count()).toBe(0);
  });

  it('deletes a clip and a speaker, after asking', async () => {
    const page = await site.open('Clips');
    await link(page, MARKUP).first().click();
    await page.getByRole('group', { name: 'Traits' }).waitFor();
    await button(page, 'Delete').click();
    await page.getByRole('dialog').getByText(MARKUP).waitFor();
    await inspect(page, 'clip-delete');
    await button(page, 'Cancel').click();
    await page.getByRole('dialog').waitFor({ state: 'hidden' });
    await confirm(page, 'Delete');
    await link(page, 'third').click();
    await confirm(page, 'Delete');
    await go(page, 'Clips');
    await link(page, FORMULA).waitFor();
    const { items } = await site.client.listClips();
    expect(items.map(({ name }) => name)).toEqual([FORMULA]);

    await page.goto(`${site.service.url}/#/clips/${clips[0].id}`);
    expect(await page.getByRole('alert').innerText()).toMatch(/no clip/i);
  });
});
