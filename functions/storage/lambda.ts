import { LambdaClient } from '@aws-sdk/client-lambda';

export { InvokeCommand } from '@aws-sdk/client-lambda';

export const lambda = new LambdaClient({});
