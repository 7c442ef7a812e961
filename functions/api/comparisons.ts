import { DemeanorError } from '../../shared/errors.ts';
import { LIMITS } from '../../shared/limits.ts';
import { beliefsOf, compareBeliefs, rankingScore } from '../../shared/models/compare.ts';
import { modelIds } from '../../shared/models/model.ts';
import type { comparisonRoutes } from '../contract/comparisons.ts';
import type { Handlers } from './operation.ts';
import { resolveModels } from './resolve-models.ts';
import { scoreSubjects } from './subjects.ts';

export const comparisonHandlers: Handlers<typeof comparisonRoutes> = {
  async compare({ query, deadline }) {
    const { models } = await resolveModels(query.model);
    const [a, b] = await scoreSubjects([query.a, query.b], { models, deadline }, (voices) =>
      beliefsOf(voices, models),
    );
    if (a instanceof DemeanorError) throw a;
    if (b instanceof DemeanorError) throw b;
    return compareBeliefs(a, b, models, query.minConfidence);
  },

  async rank({ query, body, deadline }) {
    const { models } = await resolveModels([...query.model, ...body.model]);
    const subjects = [...new Map(body.subjects.map((subject) => [subject.text, subject])).values()];
    const scores = await scoreSubjects(subjects, { models, deadline }, (voices) => {
      const score = rankingScore(voices, models, body.by);
      if (score !== null) return score;
      throw new DemeanorError('too_short', `Traits need ${LIMITS.traitSpeechSeconds} s of speech.`);
    });
    const items = [];
    const skipped = [];
    for (const [index, score] of scores.entries()) {
      const subject = subjects[index].text;
      if (typeof score === 'number') items.push({ subject, score });
      else skipped.push({ subject, code: score.code, message: score.message });
    }
    return { items: items.sort((a, b) => b.score - a.score), skipped, models: modelIds(models) };
  },
};
