/** The parts of a synthesised template that run locally, with every reference resolved. */
export interface StackSpec {
  tables: TableSpec[];
  buckets: BucketSpec[];
  functions: FunctionSpec[];
  routes: RouteSpec[];
  stateMachines: StateMachineSpec[];
  schedules: ScheduleSpec[];
}

export interface IndexSpec {
  IndexName: string;
  KeySchema: unknown[];
  Projection: unknown;
}

/** In the shape of DynamoDB's own table description. */
export interface TableSpec {
  TableName: string;
  AttributeDefinitions: unknown[];
  KeySchema: unknown[];
  GlobalSecondaryIndexes?: IndexSpec[];
}

export interface LifecycleRule {
  Prefix?: string;
  ExpirationInDays?: number;
  NoncurrentVersionExpiration?: { NoncurrentDays: number };
}

export interface BucketSpec {
  name: string;
  versioned: boolean;
  lifecycle: LifecycleRule[];
  triggers: { prefix: string; functionName: string }[];
}

export interface Statement {
  Effect: 'Allow' | 'Deny';
  Action: string | string[];
  Resource: string | string[];
  Condition?: unknown;
}

export interface FunctionSpec {
  name: string;
  /** Lambda's `path/file.export`. */
  handler: string;
  memoryMb: number;
  timeoutSeconds: number;
  environment: Record<string, string>;
  policy: Statement[];
  /** How often a failed asynchronous invocation is tried again. */
  retries: number;
}

export interface RouteSpec {
  /** Such as `GET /v1/clips/{id}`. */
  key: string;
  functionName: string;
}

export interface StateMachineSpec {
  arn: string;
  definition: string;
  policy: Statement[];
}

export interface ScheduleSpec {
  name: string;
  expression: string;
  timezone: string;
  targetArn: string;
  input: string;
}
