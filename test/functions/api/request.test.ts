import fc from 'fast-check';
import { expect, it } from 'vitest';
import { readRequest } from '../../../functions/api/request.ts';
import { instantField, speakerField } from '../../../functions/contract/fields.ts';
import { ROUTES } from '../../../functions/contract/routes.ts';
import { DemeanorError } from '../../../shared/errors.ts';

const name = fc.constantFrom(
  ...'speaker speakers speaker.0 speakers[1] metadata metadata.a name recordedAt from to model'.split(
    ' ',
  ),
  ...'a b by subjects degrees limit wait voices cursor __proto__ constructor'.split(' '),
);
const text = fc.oneof(
  fc.string({ unit: 'binary' }),
  fc.constantFrom('', '3', 'clip:a', '9999-12-31T23:59:59-12:00'),
);

it('gives any request to any route a value or a named refusal', async () => {
  const event = fc.record({
    rawQueryString: fc
      .array(fc.tuple(name, text), { maxLength: 3 })
      .map((pairs) => `${new URLSearchParams(pairs)}`),
    pathParameters: fc.record({ id: text }),
    headers: fc.record({
      'content-type': fc.constantFrom('application/json', 'multipart/form-data', ''),
    }),
    body: fc.oneof(
      text,
      fc.json(),
      fc
        .dictionary(name, fc.oneof(text, fc.jsonValue()), { maxKeys: 3 })
        .map((value) => JSON.stringify(value)),
    ),
  });
  const property = fc.asyncProperty(
    fc.constantFrom(...Object.values(ROUTES)),
    event,
    async (route, sent) => {
      const outcome = await readRequest(route, sent).catch((error) => error);
      if (outcome instanceof Error) expect(outcome).toBeInstanceOf(DemeanorError);
      else expect(outcome.bytes).toBeInstanceOf(Uint8Array);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 1500 });
});

it.each([
  ['2026-03-01', '2026-03-01T00:00:00.000Z'],
  ['2026-03-01T09:30', '2026-03-01T09:30:00.000Z'],
  ['2026-03-01T09:30:00-05:00', '2026-03-01T14:30:00.000Z'],
  ['2026-03-01T09:30:00.123456 02:00', '2026-03-01T07:30:00.123Z'],
  ['2026-03-01 09:30:00+00:00', '2026-03-01T09:30:00.000Z'],
  ['2026-03-01T09:30:00+0200', '2026-03-01T07:30:00.000Z'],
  ['2026-03-01 09:30:00+02', '2026-03-01T07:30:00.000Z'],
  ['2026-03-01t09:30:00z', '2026-03-01T09:30:00.000Z'],
  ['01/03/2026', undefined],
  ['1772357400', undefined],
  ['9999-12-31T23:59:59-12:00', undefined],
])('reads the time %s', (sent, expected) => {
  expect(instantField.safeParse(sent).data).toBe(expected);
});

it.each([
  ['007', true],
  ['a:b c', true],
  ['😀'.repeat(128), true],
  ['x'.repeat(129), false],
  ['..', false],
  ['a\nb', false],
  ['\ud800', false],
])('judges the speaker id %j', (id, valid) => {
  expect(speakerField.safeParse(id).success).toBe(valid);
});

const read = (operation, rawQueryString, body?) =>
  readRequest(ROUTES[operation], {
    rawQueryString,
    body,
    headers: {},
    pathParameters: { id: 'x' },
  });

it.each([
  ['createClip', 'speaker=Jos%E9', /speaker: must be sent as UTF-8/],
  ['createClip', 'metadata.city=K%F6ln', /metadata.city: must be sent as UTF-8/],
  ['createClip', 'speaker=+4930123', /%2B/],
  ['createClip', 'name=a&speaker.1=tel:+4930123', /%2B/],
  ['createClip', `speaker=${'x'.repeat(129)}`, /speaker: has 129 characters; the limit is 128/],
  ['createUpload', 'speaker=a', /query.*speaker/],
  ['correctClip', 'speaker=a', /query.*speaker/],
  ['deleteSpeaker', 'to=2020-01-01', /query.*to/],
  ['listClips', 'speakr=a', /speakr/],
  ['listClips', 'speaker=', /speaker: has 0 characters/],
  ['analyze', 'degrees=7', /degrees: is 7; the limit is 6/],
  ['analyze', 'degrees=five', /degrees: must be a number/],
  ['compare', 'a=clip:x', /b: is missing/],
])('refuses %s?%s, naming the cause', async (operation, query, cause) => {
  await expect(read(operation, query)).rejects.toThrow(cause);
});

it.each([
  ['speaker=%2B4930123', '+4930123'],
  ['speaker=room+5', 'room 5'],
  ['speaker=room%3A+5&recordedAt=2026-03-01T09:30:00+02:00', 'room: 5'],
])('reads the speaker in %s', async (query, speaker) => {
  expect((await read('createClip', query)).query.speaker).toBe(speaker);
});

it('takes a blank option, or a null name or speaker, as not given', async () => {
  const blank = await read('compare', 'a=clip:x&b=clip:y&minConfidence=&degrees=&model=');
  expect(blank.query).toEqual((await read('compare', 'a=clip:x&b=clip:y')).query);
  const { body } = await read('createUpload', '', '{"name": null, "speaker": null}');
  expect(body).toEqual({ name: null, speaker: null });
});
