import { powerToDb } from '../acoustics/decibels.ts';
import { glottalFrequency } from '../acoustics/glottal/lf-model.ts';
import { measureSource } from '../acoustics/glottal/source.ts';
import { mean, median } from '../statistics.ts';
import { defineGroup } from './group.ts';

/** The friendliness paper's voice source: Liljencrants-Fant parameters over the fitted cycles. */
export const glottalGroup = defineGroup({
  name: 'glottal',
  version: 1,
  scope: 'utterance',
  prepare: measureSource,
  features: [
    {
      name: 'lfEe',
      unit: 'dBFS',
      description: 'Ee, the median strength of excitation. It follows the recording gain.',
      high: 'a forceful voice',
      low: 'a weak voice',
      compute: (fits) => powerToDb(median(fits.map(({ ee }) => ee * ee))),
    },
    {
      name: 'lfRa',
      unit: '',
      description: 'Mean Ra = ta/T0: how gradually the glottis closes.',
      high: 'a breathy voice',
      low: 'a crisp voice',
      compute: (fits) => mean(fits.map(({ ra }) => ra)),
    },
    {
      name: 'lfRk',
      unit: '',
      description: 'Mean Rk = (te - tp)/tp: how symmetric the glottal pulse is.',
      high: 'a lax voice',
      low: 'a tense voice',
      compute: (fits) => mean(fits.map(({ rk }) => rk)),
    },
    {
      name: 'lfRg',
      unit: '',
      description: 'Mean Rg = T0/(2 tp): how quickly the glottis opens.',
      high: 'a tight voice',
      low: 'a loose voice',
      compute: (fits) => mean(fits.map(glottalFrequency)),
    },
    {
      name: 'lfOq',
      unit: '',
      description: 'Mean Oq = (1 + Rk)/(2 Rg): the share of a cycle for which the glottis is open.',
      high: 'a relaxed voice',
      low: 'a pressed voice',
      compute: (fits) => mean(fits.map(({ oq }) => oq)),
    },
  ],
});
