import { readFileSync } from 'node:fs';
import { nameOf } from './arns.ts';
import { referenceTo, resolveIntrinsics, type Template } from './intrinsics.ts';
import type {
  BucketSpec,
  FunctionSpec,
  LifecycleRule,
  StackSpec,
  Statement,
  TableSpec,
} from './specs.ts';

/** The properties that are read, for each type of resource. */
interface Properties {
  'AWS::DynamoDB::Table': Omit<TableSpec, 'TableName'>;
  'AWS::S3::Bucket': {
    VersioningConfiguration?: { Status: string };
    LifecycleConfiguration?: { Rules: LifecycleRule[] };
  };
  'Custom::S3BucketNotifications': {
    BucketName: string;
    NotificationConfiguration: {
      LambdaFunctionConfigurations: {
        LambdaFunctionArn: string;
        Filter?: { Key: { FilterRules: { Name: string; Value: string }[] } };
      }[];
    };
  };
  'AWS::Lambda::Function': {
    Runtime: string;
    Handler: string;
    MemorySize: number;
    Timeout: number;
    Role: string;
    Environment?: { Variables: Record<string, string> };
  };
  'AWS::Lambda::EventInvokeConfig': { FunctionName: string; MaximumRetryAttempts?: number };
  'AWS::IAM::Policy': { Roles: string[]; PolicyDocument: { Statement: Statement[] } };
  'AWS::ApiGatewayV2::Route': { RouteKey: string; Target: string };
  'AWS::ApiGatewayV2::Integration': { IntegrationUri: string };
  'AWS::StepFunctions::StateMachine': { DefinitionString: string; RoleArn: string };
  'AWS::Scheduler::Schedule': {
    State?: string;
    ScheduleExpression: string;
    ScheduleExpressionTimezone?: string;
    Target: { Arn: string; Input?: string };
  };
}

type Resources = <Type extends keyof Properties>(
  type: Type,
) => (Properties[Type] & { ref: string })[];

/** Reads what `serve` runs from a template that the CDK synthesised. */
export function readStack(path: string): StackSpec {
  const all = resourcesOf(JSON.parse(readFileSync(path, 'utf8')));
  const integrations = new Map(
    all('AWS::ApiGatewayV2::Integration').map((it) => [`integrations/${it.ref}`, it]),
  );
  return {
    tables: all('AWS::DynamoDB::Table').map((table) => ({
      TableName: table.ref,
      AttributeDefinitions: table.AttributeDefinitions,
      KeySchema: table.KeySchema,
      GlobalSecondaryIndexes: table.GlobalSecondaryIndexes,
    })),
    buckets: bucketsOf(all),
    functions: functionsOf(all),
    routes: all('AWS::ApiGatewayV2::Route').map((route) => ({
      key: route.RouteKey,
      functionName: nameOf(integrations.get(route.Target)?.IntegrationUri ?? ''),
    })),
    stateMachines: all('AWS::StepFunctions::StateMachine').map((machine) => ({
      arn: machine.ref,
      definition: machine.DefinitionString,
      policy: policyOf(all, machine.RoleArn),
    })),
    schedules: all('AWS::Scheduler::Schedule')
      .filter(({ State }) => State !== 'DISABLED')
      .map((schedule) => ({
        name: schedule.ref,
        expression: schedule.ScheduleExpression,
        timezone: schedule.ScheduleExpressionTimezone ?? 'UTC',
        targetArn: schedule.Target.Arn,
        input: schedule.Target.Input ?? '{}',
      })),
  };
}

function resourcesOf(template: Template): Resources {
  return <Type extends keyof Properties>(type: Type) =>
    Object.entries(template.Resources)
      .filter(([, resource]) => resource.Type === type)
      .map(([logicalId, resource]) => ({
        ...(resolveIntrinsics(template, resource.Properties) as Properties[Type]),
        ref: referenceTo(template, logicalId),
      }));
}

function bucketsOf(all: Resources): BucketSpec[] {
  return all('AWS::S3::Bucket').map((bucket) => ({
    name: bucket.ref,
    versioned: bucket.VersioningConfiguration?.Status === 'Enabled',
    lifecycle: bucket.LifecycleConfiguration?.Rules ?? [],
    triggers: all('Custom::S3BucketNotifications')
      .filter(({ BucketName }) => BucketName === bucket.ref)
      .flatMap((it) => it.NotificationConfiguration.LambdaFunctionConfigurations)
      .map(({ Filter, LambdaFunctionArn }) => ({
        prefix: Filter?.Key.FilterRules.find(({ Name }) => Name === 'prefix')?.Value ?? '',
        functionName: nameOf(LambdaFunctionArn),
      })),
  }));
}

/** The CDK adds a Python function of its own, which only configures the bucket's triggers. */
function functionsOf(all: Resources): FunctionSpec[] {
  return all('AWS::Lambda::Function')
    .filter(({ Runtime }) => Runtime.startsWith('nodejs'))
    .map((lambda) => ({
      name: lambda.ref,
      handler: lambda.Handler,
      memoryMb: lambda.MemorySize,
      timeoutSeconds: lambda.Timeout,
      environment: lambda.Environment?.Variables ?? {},
      policy: policyOf(all, lambda.Role),
      retries:
        all('AWS::Lambda::EventInvokeConfig').find((it) => it.FunctionName === lambda.ref)
          ?.MaximumRetryAttempts ?? 2,
    }));
}

function policyOf(all: Resources, role: string): Statement[] {
  return all('AWS::IAM::Policy')
    .filter(({ Roles }) => Roles.includes(role))
    .flatMap(({ PolicyDocument }) => PolicyDocument.Statement);
}
