import { ACCOUNT, bucketArn, functionArn, REGION, stateMachineArn, tableArn } from './arns.ts';

export interface Template {
  Resources: Record<string, { Type: string; Properties?: Record<string, unknown> }>;
}

const PSEUDO_PARAMETERS: Record<string, string> = {
  'AWS::AccountId': ACCOUNT,
  'AWS::Partition': 'aws',
  'AWS::Region': REGION,
  'AWS::StackName': 'Demeanor',
  'AWS::URLSuffix': 'amazonaws.com',
};

const ARNS: Record<string, (name: string) => string> = {
  'AWS::DynamoDB::Table': tableArn,
  'AWS::Lambda::Function': functionArn,
  'AWS::S3::Bucket': bucketArn,
  'AWS::StepFunctions::StateMachine': stateMachineArn,
};

/** What `Ref` gives. Data is stored under these names, and logical ids last as they must on AWS. */
export function referenceTo(template: Template, logicalId: string): string {
  const type = template.Resources[logicalId]?.Type;
  if (type === 'AWS::S3::Bucket') return logicalId.toLowerCase();
  if (type === 'AWS::StepFunctions::StateMachine') return stateMachineArn(logicalId);
  return PSEUDO_PARAMETERS[logicalId] ?? logicalId;
}

/** A part of the template with CloudFormation's functions replaced by their local values. */
export function resolveIntrinsics(template: Template, value: unknown): unknown {
  const resolve = (part: unknown): unknown => resolveIntrinsics(template, part);
  if (Array.isArray(value)) return value.map(resolve);
  if (typeof value !== 'object' || value === null) return value;
  const entries = Object.entries(value).map(([key, part]) => [key, resolve(part)] as const);
  const [name, argument] = entries[0] ?? [''];
  if (name !== 'Ref' && !name.startsWith('Fn::')) return Object.fromEntries(entries);
  switch (name) {
    case 'Ref':
      return referenceTo(template, argument as string);
    case 'Fn::GetAtt':
      return attributeOf(template, ...(argument as [string, string]));
    case 'Fn::Sub':
      return (argument as string).replace(/\$\{(.+?)\}/g, (_, id) => referenceTo(template, id));
    case 'Fn::Join': {
      const [separator, parts] = argument as [string, string[]];
      return parts.join(separator);
    }
    case 'Fn::Split': {
      const [separator, text] = argument as [string, string];
      return text.split(separator);
    }
    case 'Fn::Select': {
      const [index, parts] = argument as [number, string[]];
      return parts[index];
    }
    default:
      throw new Error(`The template uses ${name}, which does not run locally`);
  }
}

function attributeOf(template: Template, logicalId: string, attribute: string): string {
  const type = template.Resources[logicalId].Type;
  const name = type === 'AWS::S3::Bucket' ? referenceTo(template, logicalId) : logicalId;
  if (attribute === 'Arn') return ARNS[type]?.(name) ?? name;
  return attribute === 'Name' ? name : `${name}.${attribute}`;
}
