import validate from 'asl-validator';
import { expect, test } from 'vitest';
import { build } from '../../infra/build/steps.ts';
import { readStack } from '../../infra/local/template.ts';
import { TEMPLATE } from '../../infra/paths.ts';

await build(['template']);
const stack = readStack(TEMPLATE);
const definition = JSON.parse(stack.stateMachines[0].definition);

test('the definition is valid States Language', () => {
  expect(validate(definition).errors).toEqual([]);
});

test('every task is retried, and every failure is recorded before the run fails', () => {
  const { 'Record the failure': record, ...states } = definition.States;
  const inFolds = Object.values(states.Folds.ItemProcessor.States);
  for (const task of [...Object.values(states), ...inFolds].filter(({ Type }) => Type === 'Task')) {
    expect(task.Retry.at(-1).ErrorEquals).toEqual(['States.ALL']);
  }
  for (const state of Object.values(states).filter(({ Type }) => ['Task', 'Map'].includes(Type))) {
    expect(state.Catch).toMatchObject([
      { ErrorEquals: ['States.ALL'], Next: 'Record the failure' },
    ]);
  }
  expect(states[record.Next].Type).toBe('Fail');
});

test('a schedule starts the state machine every night', () => {
  expect(
    stack.schedules.filter(({ targetArn }) => targetArn === stack.stateMachines[0].arn),
  ).toMatchObject([{ expression: 'cron(0 2 * * ? *)', input: '{"trigger":"schedule"}' }]);
});
