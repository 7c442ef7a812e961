import { SimpleGrid } from '@mantine/core';
import { skipToken, type UseQueryResult, useQuery } from '@tanstack/react-query';
import { useLocation } from 'wouter';
import { pathTo } from '../parts/links.ts';
import { Page, Panel } from '../parts/page.tsx';
import { Empty, Loading, Problem } from '../parts/states.tsx';
import { Caveat } from '../scores/scores-view.tsx';
import { SideBySide } from './side-by-side.tsx';
import { SubjectPicker } from './subject-picker.tsx';
import { readSubject, type ScoredSubject } from './subjects.ts';

function useSubject(value?: string): UseQueryResult<ScoredSubject> {
  return useQuery({
    queryKey: ['subject', value],
    queryFn: value ? ({ signal }) => readSubject(value, signal) : skipToken,
  });
}

export function ComparePage({ params: { a, b } }: { params: { a?: string; b?: string } }) {
  const [, navigate] = useLocation();
  const [first, second] = [useSubject(a), useSubject(b)];
  const compare = (...values: (string | undefined)[]) =>
    navigate(pathTo('compare', ...values.flatMap((value) => value ?? [])));

  function outcome() {
    const error = first.error ?? second.error;
    if (error) return <Problem error={error} />;
    if (!b) return <Empty title="Choose two voices">Each may be a speaker or a single clip.</Empty>;
    return first.data && second.data ? <SideBySide a={first.data} b={second.data} /> : <Loading />;
  }

  return (
    <Page title="Compare" about="Which of two voices listeners would put higher, and how surely.">
      <Panel>
        <SimpleGrid cols={{ base: 1, xs: 2 }}>
          <SubjectPicker label="Voice A" chosen={first.data} onChoose={(it) => compare(it, b)} />
          <SubjectPicker
            label="Voice B"
            chosen={second.data}
            disabled={!a}
            onChoose={(it) => compare(a, it)}
          />
        </SimpleGrid>
      </Panel>
      {outcome()}
      <Caveat />
    </Page>
  );
}
