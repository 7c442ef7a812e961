import { Code, Text } from '@mantine/core';
import { type Components, type Field, fieldsOf, resolved, typeOf } from './document.ts';

interface Props {
  fields: Field[];
  components: Components;
  /** Marks the fields that a request must have. */
  isSent?: boolean;
}

export function Fields({ fields, ...rest }: Props) {
  if (fields.length === 0) return null;
  const { components, isSent } = rest;
  return (
    <ul className="fields">
      {fields.map(({ name, schema, isRequired }) => {
        const { description, default: usual } = resolved(schema, components);
        const inner = fieldsOf(schema, components);
        const line = (
          <>
            <Code fw={700}>{name}</Code>{' '}
            <Text span inherit c="dimmed">
              {typeOf(schema, components)}
              {isSent && isRequired && ', required'}
              {usual !== undefined && `, default ${JSON.stringify(usual)}`}
            </Text>{' '}
            <Prose text={description} />
          </>
        );
        return (
          <li key={name}>
            {inner.length === 0 ? (
              line
            ) : (
              <details>
                <summary style={{ minHeight: 24 }}>{line}</summary>
                <Fields fields={inner} {...rest} />
              </details>
            )}
          </li>
        );
      })}
    </ul>
  );
}

/** The document's descriptions use one piece of Markdown: code between backticks. */
export function Prose({ text = '' }: { text?: string }) {
  return [...text.matchAll(/`([^`]+)`|[^`]+/g)].map(({ 0: plain, 1: code, index }) =>
    code ? <Code key={index}>{code}</Code> : plain,
  );
}
