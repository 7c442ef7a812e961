export const REGION = 'us-east-1';
export const ACCOUNT = '000000000000';

export const tableArn = (name: string): string =>
  `arn:aws:dynamodb:${REGION}:${ACCOUNT}:table/${name}`;

export const bucketArn = (name: string): string => `arn:aws:s3:::${name}`;

export const functionArn = (name: string): string =>
  `arn:aws:lambda:${REGION}:${ACCOUNT}:function:${name}`;

export const stateMachineArn = (name: string): string =>
  `arn:aws:states:${REGION}:${ACCOUNT}:stateMachine:${name}`;

export const executionArn = (machineArn: string, name: string): string =>
  `${machineArn.replace(':stateMachine:', ':execution:')}:${name}`;

/** The last part of an ARN, which names a function or a state machine. A bare name stays as it is. */
export const nameOf = (arn: string): string => arn.slice(arn.lastIndexOf(':') + 1);
