import { App, Validations } from 'aws-cdk-lib';
import { AwsSolutionsChecks } from 'cdk-nag';
import { createStack } from './stack.ts';

const app = new App();
// `settings` is an object in cdk.json, and text when it is given with `-c`.
const settings = app.node.tryGetContext('settings');
createStack(app, typeof settings === 'string' ? JSON.parse(settings) : settings);
Validations.of(app).addPlugins(new AwsSolutionsChecks(app));
