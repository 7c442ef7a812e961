import { beforeAll, describe, expect, it } from 'vitest';
import { syntheticSpeaker } from '../support/rated-voices.ts';
import { button, confirm, inspect, MARKUP, serveConsole } from './console.ts';

const site = serveConsole();

const ratingsBy = async (rater: string) =>
  (await site.client.listRatings({ query: { rater } })).items;
const keyFor = async (name: string, role) =>
  (await site.client.createKey({ body: { name, role } })).key;

async function answer(page, ...keys: string[]) {
  await page.getByRole('radiogroup').first().waitFor();
  await page.getByText('Play the clip before').waitFor({ state: 'hidden' });
  for (const key of keys) await page.keyboard.press(key);
}

beforeAll(async () => {
  const details = { name: 'secret.wav', speaker: 'secret' };
  await Promise.all([0, 1].map((i) => site.store(syntheticSpeaker(i).wav, details)));
});

describe('The listening test', () => {
  it('takes the BFI-10 by keyboard, resumes a clip, and shows no name or score', async () => {
    const page = await site.open(undefined, await keyFor('first', 'rater'));
    await button(page, 'Rate personality').waitFor();
    expect(await page.getByRole('link').count()).toBe(0);
    await inspect(page, 'rate');
    await button(page, 'Rate personality').click();
    await answer(page, ...'1235', 'Backspace', '4', 'Enter');
    await page.getByText('Rammstedt').waitFor();
    await inspect(page, 'rate-personality');
    expect(await page.content()).not.toMatch(/secret|heard as/i);
    expect(await ratingsBy('first')).toEqual([]);

    await page.reload();
    await answer(page, ...'554321', 'Enter');
    await page.getByText('1 clip rated').waitFor();
    expect(await ratingsBy('first')).toMatchObject([
      { q1: 1, q2: 2, q3: 3, q4: 4, q5: 5, q6: 5, q7: 4, q8: 3, q9: 2, q10: 1 },
    ]);
  });

  it('takes degrees and two emotions, and suggests a break after 30 minutes', async () => {
    const page = await site.open(undefined, await keyFor('second', 'rater'));
    await button(page, 'Rate friendliness').click();
    await answer(page, 'x', 'Enter');
    await page.getByText('1 clip rated').waitFor();
    await page.getByRole('radio', { checked: true }).waitFor({ state: 'detached' });
    await answer(page, '0');
    await inspect(page, 'rate-friendliness');
    await page.clock.setSystemTime(Date.now() + 31 * 60_000);
    await page.keyboard.press('Enter');
    await page.getByText('Time for a break').waitFor();
    await button(page, 'Go on').click();
    await page.getByText('Nothing more to rate').waitFor();

    await button(page, 'Change task').click();
    await button(page, 'Rate emotion').click();
    await answer(page, '5', '5');
    await page.getByRole('radiogroup', { name: 'Second choice' }).getByText('Neutral').click();
    await button(page, 'Save and go on').click();
    await page.getByText('1 clip rated').waitFor();
    const ratings = await ratingsBy('second');
    expect(ratings.map(({ friendliness }) => friendliness).sort()).toEqual([0, 10]);
    expect(ratings.filter(({ emotion }) => emotion)).toMatchObject([
      { emotion: 'happiness', second_emotion: 'neutral' },
    ]);
  });
});

describe('Keys', () => {
  it('invites a rater, who is signed out once the key is revoked', async () => {
    const admin = await site.open('Keys');
    await admin.getByLabel('Name').fill(MARKUP);
    await button(admin, 'Create key').click();
    const invitation = await admin.getByText('/#key=').innerText();
    const row = admin.getByRole('row').filter({ hasText: MARKUP });
    await row.waitFor();
    await inspect(admin, 'keys');

    const rater = await site.open(undefined, 'wrong');
    await rater.getByRole('alert').waitFor();
    await inspect(rater, 'sign-in');
    await rater.goto(invitation);
    await button(rater, 'Rate softness').waitFor();
    expect(rater.url()).toBe(`${site.service.url}/#/rate`);

    await confirm(admin, 'Revoke', row);
    await row.getByText('Revoked').waitFor();
    await button(rater, 'Rate softness').click();
    await rater.getByLabel('API key').fill(await keyFor('app', 'app'));
    await button(rater, 'Sign in').click();
    await rater.getByRole('heading', { name: 'Analyse' }).waitFor();
    expect(await rater.getByRole('link', { name: /Keys|Models|Rate/ }).count()).toBe(0);
    await button(rater, 'Sign out').click();
    await rater.getByLabel('API key').waitFor();
  });
});
