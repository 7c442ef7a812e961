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

test('every task is retried, and every failure is caught', () => {
  const { 'Record the failure': record, ...ofRun } = definition.States;
  const ofKind = ofRun.Kinds.ItemProcessor.States;
  const ofType = (states, ...types) =>
    Object.values(states).filter(({ Type }) => types.includes(Type));
  for (const task of ofType(
    { ...ofRun, ...ofKind, ...ofKind.Folds.ItemProcessor.States },
    'Task',
  )) {
    expect(task.Retry.at(-1).ErrorEquals).toEqual(['States.ALL']);
  }
  for (const [states, Next] of [
    [ofRun, 'Record the failure'],
    [ofKind, 'Give up this kind'],
  ]) {
    for (const state of ofType(states, 'Task', 'Map')) {
      expect(state.Catch).toMatchObject([{ ErrorEquals: ['States.ALL'], Next }]);
    }
  }
  expect(ofRun[record.Next].Type).toBe('Fail');
});

test('a schedule starts the state machine every night', () => {
  expect(
    stack.schedules.filter(({ targetArn }) => targetArn === stack.stateMachines[0].arn),
  ).toMatchObject([{ expression: 'cron(0 2 * * ? *)', input: '{"trigger":"schedule"}' }]);
});
