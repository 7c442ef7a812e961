import { Code, Stack, Text, Title } from '@mantine/core';
import { Note } from '../parts/page.tsx';
import { type Components, type Content, fieldsOf, type Operation } from './document.ts';
import { Fields, Prose } from './fields.tsx';

interface Props {
  operation: Operation;
  components: Components;
}

export function OperationView({ operation, components }: Props) {
  const { description, parameters, requestBody, responses, 'x-roles': roles } = operation;
  const [status, { content: answer }] = Object.entries(responses)[0];
  const fields = parameters.map(({ name, schema, description, required, in: place }) => ({
    name: place === 'query' ? name : `${name} (${place})`,
    schema: { ...schema, description },
    isRequired: required,
  }));

  const payload = (title: string, content: Content = {}, isSent = false) => (
    <div>
      <Title order={3}>{title}</Title>
      <Note>{Object.keys(content).join(', ') || 'No body.'}</Note>
      <Fields
        fields={fieldsOf(content['application/json']?.schema ?? {}, components)}
        {...{ components, isSent }}
      />
    </div>
  );

  return (
    <Stack gap="sm">
      <Text size="sm">
        <Prose text={description} /> {roles ? `Roles: ${roles.join(', ')}.` : 'Needs no key.'}
      </Text>
      <Code block className="wrapped">
        {curlFor(operation)}
      </Code>
      {fields.length > 0 && (
        <div>
          <Title order={3}>Parameters</Title>
          <Fields fields={fields} components={components} isSent />
        </div>
      )}
      {requestBody && payload('Body', requestBody.content, true)}
      {payload(`Answer ${status}`, answer)}
    </Stack>
  );
}

function curlFor({ method, path, parameters, requestBody, 'x-roles': roles }: Operation): string {
  const query = parameters
    .filter((parameter) => parameter.in === 'query' && parameter.required)
    .map(({ name }) => `${name}=${name.toUpperCase()}`);
  const filled = path.replace(/\{(\w+)\}/g, (_, name) => name.toUpperCase());
  const address = `${location.origin}${filled}${query.length > 0 ? '?' : ''}${query.join('&')}`;
  const isJson = requestBody && 'application/json' in requestBody.content;
  return [
    `curl ${method === 'GET' ? '' : `-X ${method} `}'${address}'`,
    roles && '-H "Authorization: Bearer $DEMEANOR_API_KEY"',
    requestBody && (isJson ? '--json @body.json' : '--data-binary @clip.wav'),
  ]
    .filter(Boolean)
    .join(' \\\n  ');
}
