import { Duration } from 'aws-cdk-lib';
import type { IFunction } from 'aws-cdk-lib/aws-lambda';
import * as sfn from 'aws-cdk-lib/aws-stepfunctions';
import { LambdaInvoke } from 'aws-cdk-lib/aws-stepfunctions-tasks';
import type { Construct } from 'constructs';
import type { BranchEvent, RunEvent } from '../functions/training/handlers/step.ts';

/** A new account may run only ten Lambdas at once, and requests need some of them. */
const CONCURRENT_FOLDS = 4;
/** Just past a Lambda's own limit, so that the Lambda's timeout is the error that is recorded. */
const TASK_TIMEOUT = Duration.minutes(16);
const KEEP_INPUT = { resultPath: '$.error' };

export interface TrainingFunctions {
  step: IFunction;
  trainFold: IFunction;
  testFold: IFunction;
}

/** Snapshot, a branch for each kind of model, activate. States pass only ids and folds' numbers. */
export function trainingStates(scope: Construct, functions: TrainingFunctions): sfn.IChainable {
  const step = (name: string, which: RunEvent['step']): LambdaInvoke =>
    task(scope, name, functions.step, {
      step: which,
      executionArn: sfn.JsonPath.executionId,
      input: sfn.JsonPath.entirePayload,
    });
  const snapshot = step('Snapshot', 'snapshot');
  const kinds = new sfn.Map(scope, 'Kinds', {
    itemsPath: '$.branches',
    resultPath: '$.branches',
    maxConcurrency: 1,
  }).itemProcessor(branchStates(scope, functions));
  const activate = step('Activate', 'activate');

  const failed = new sfn.Fail(scope, 'Failed', { error: 'TrainingFailed' });
  const recordFailure = step('Record the failure', 'fail');
  recordFailure.next(failed);
  for (const state of [snapshot, kinds, activate]) state.addCatch(recordFailure, KEEP_INPUT);

  const ending = new sfn.Choice(scope, 'Did every kind finish?')
    .when(sfn.Condition.stringEquals('$.status', 'succeeded'), new sfn.Succeed(scope, 'Succeeded'))
    .otherwise(failed);
  return snapshot.next(
    new sfn.Choice(scope, 'Anything to train?')
      .when(sfn.Condition.isPresent('$.branches'), kinds.next(activate).next(ending))
      .otherwise(new sfn.Succeed(scope, 'Skipped')),
  );
}

/** The folds, summarise, fit, gate. A failure ends only this kind's branch, with its error in hand. */
function branchStates(scope: Construct, functions: TrainingFunctions): sfn.IChainable {
  const step = (name: string, which: BranchEvent['step']): LambdaInvoke =>
    task(scope, name, functions.step, { step: which, input: sfn.JsonPath.entirePayload });
  const folds = new sfn.Map(scope, 'Folds', {
    itemsPath: '$.folds',
    maxConcurrency: CONCURRENT_FOLDS,
    resultPath: sfn.JsonPath.DISCARD,
  }).itemProcessor(
    task(scope, 'Train fold', functions.trainFold).next(
      task(scope, 'Evaluate fold', functions.testFold),
    ),
  );
  const afterFolds = [
    step('Summarise', 'summarise'),
    step('Fit on everything', 'fit'),
    step('Gate', 'gate'),
  ];
  const giveUp = new sfn.Pass(scope, 'Give up this kind');
  for (const state of [folds, ...afterFolds]) state.addCatch(giveUp, KEEP_INPUT);
  return afterFolds.reduce((chain, state) => chain.next(state), sfn.Chain.start(folds));
}

function task(scope: Construct, name: string, lambda: IFunction, payload?: object): LambdaInvoke {
  const state = new LambdaInvoke(scope, name, {
    lambdaFunction: lambda,
    payload: payload && sfn.TaskInput.fromObject(payload),
    payloadResponseOnly: true,
    taskTimeout: sfn.Timeout.duration(TASK_TIMEOUT),
  });
  state.addRetry({
    errors: ['Lambda.TooManyRequestsException'],
    interval: Duration.seconds(5),
    maxAttempts: 8,
  });
  // Every step may safely run again.
  state.addRetry({ errors: [sfn.Errors.ALL], interval: Duration.seconds(1), maxAttempts: 2 });
  return state;
}
