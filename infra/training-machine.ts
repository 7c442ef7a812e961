import { Duration } from 'aws-cdk-lib';
import type { IFunction } from 'aws-cdk-lib/aws-lambda';
import * as sfn from 'aws-cdk-lib/aws-stepfunctions';
import { LambdaInvoke } from 'aws-cdk-lib/aws-stepfunctions-tasks';
import type { Construct } from 'constructs';
import type { StepEvent } from '../functions/training/handlers/step.ts';

/** A new account may run only ten Lambdas at once, and requests need some of them. */
const CONCURRENT_FOLDS = 4;
/** Just past a Lambda's own limit, so that the Lambda's timeout is the error that is recorded. */
const TASK_TIMEOUT = Duration.minutes(16);

export interface TrainingFunctions {
  step: IFunction;
  trainFold: IFunction;
  testFold: IFunction;
}

/** Snapshot, the folds, summarise, fit, gate, activate. States pass only the run's id and a fold. */
export function trainingStates(scope: Construct, functions: TrainingFunctions): sfn.IChainable {
  const task = (name: string, lambdaFunction: IFunction, payload?: sfn.TaskInput): LambdaInvoke => {
    const state = new LambdaInvoke(scope, name, {
      lambdaFunction,
      payload,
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
  };
  const step = (name: string, which: StepEvent['step']): LambdaInvoke =>
    task(
      name,
      functions.step,
      sfn.TaskInput.fromObject({
        step: which,
        executionArn: sfn.JsonPath.executionId,
        input: sfn.JsonPath.entirePayload,
      }),
    );

  const snapshot = step('Snapshot', 'snapshot');
  const folds = new sfn.Map(scope, 'Folds', {
    itemsPath: '$.folds',
    maxConcurrency: CONCURRENT_FOLDS,
    resultPath: sfn.JsonPath.DISCARD,
  }).itemProcessor(
    task('Train fold', functions.trainFold).next(task('Evaluate fold', functions.testFold)),
  );
  const afterFolds = [
    step('Summarise', 'summarise'),
    step('Fit on everything', 'fit'),
    step('Gate', 'gate'),
    step('Activate', 'activate'),
  ];

  const recordFailure = step('Record the failure', 'fail');
  recordFailure.next(new sfn.Fail(scope, 'Failed', { error: 'TrainingFailed' }));
  for (const state of [snapshot, folds, ...afterFolds]) {
    state.addCatch(recordFailure, { resultPath: '$.error' });
  }

  const training = afterFolds.reduce((chain, state) => chain.next(state), sfn.Chain.start(folds));
  return snapshot.next(
    new sfn.Choice(scope, 'Anything to train?')
      .when(sfn.Condition.isPresent('$.folds'), training)
      .otherwise(new sfn.Succeed(scope, 'Skipped')),
  );
}
