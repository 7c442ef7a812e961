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
