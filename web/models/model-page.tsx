import { Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { Output } from '../../functions/contract/client.ts';
import { Download } from '../parts/download.tsx';
import { capitalised, counted } from '../parts/format.ts';
import { type IdRoute, pathTo } from '../parts/links.ts';
import { Page, Panel, TextLink } from '../parts/page.tsx';
import { Loaded } from '../parts/states.tsx';
import { client } from '../service/session.ts';
import { Activate } from './activate.tsx';
import { agreementFigures, corpusFigures } from './figures.ts';
import { Report } from './report.tsx';

export default function ModelPage({ params }: IdRoute) {
  const query = useQuery({
    queryKey: ['model', params.id],
    queryFn: ({ signal }) => client.getModel({ params, signal }),
  });
  const download = (
    <Download
      label="Model file"
      fileName={`${params.id}.json`}
      contents={async () => JSON.stringify(await client.getModelFile({ params }))}
    />
  );
  return (
    <Page title={params.id} actions={query.data && download}>
      <Loaded query={query}>{(model) => <Card model={model} />}</Loaded>
    </Page>
  );
}

function Card({ model }: { model: Output<'getModel'> }) {
  const { card, kind, recipe, training } = model;
  const data = corpusFigures.safeParse(card.data).data;
  const facts = Object.entries({
    recipe,
    ...card,
    data: data && `${counted(data.clips, 'clip')} of ${counted(data.speakers, 'speaker')}`,
  }).filter(([, value]) => typeof value === 'string');
  return (
    <>
      <Panel title="Model card" actions={<Activate model={model} />}>
        {facts.map(([name, text]) => (
          <Text key={name} size="sm">
            <b>{capitalised(name)}:</b> {text}
          </Text>
        ))}
        {training && (
          <Text size="sm">
            <TextLink to={pathTo('models', 'trainings', training)}>The run that fitted it</TextLink>
          </Text>
        )}
      </Panel>
      <Report
        {...{ [kind]: card.figures }}
        agreement={agreementFigures.safeParse(card.agreement).data}
      />
    </>
  );
}
