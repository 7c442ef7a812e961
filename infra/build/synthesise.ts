/** Prints the stack's template. `serve` runs the bundles where they lie, so no asset is staged. */
import { App } from 'aws-cdk-lib';
import cdk from '../../cdk.json' with { type: 'json' };
import { createStack } from '../stack.ts';

const app = new App({
  analyticsReporting: false,
  treeMetadata: false,
  stackTraces: false,
  context: {
    ...cdk.context,
    '@aws-cdk/core:validateAgainstDefaultRules': false,
    'aws:cdk:bundling-stacks': [],
    'aws:cdk:disable-asset-staging': true,
  },
});
const { artifactId } = createStack(app, cdk.context.settings);
console.log(JSON.stringify(app.synth().getStackArtifact(artifactId).template));
