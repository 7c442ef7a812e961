import { type Answers, EMOTIONS, QUESTIONS } from '../../functions/contract/client.ts';
import type { ListeningTask } from '../../functions/contract/listening.ts';
import { capitalised } from '../parts/format.ts';

export interface Question {
  column: keyof Answers;
  prompt: string;
  options: { value: number | string; label: string; key: string }[];
  isOptional?: boolean;
}

interface Task {
  title: string;
  instruction: string;
  /** What the scale's ends mean. */
  ends?: string;
  /** What the keys on the keyboard stand for. */
  keys: string;
  questions: Question[];
  source?: string;
}

/** The BFI-10 (Rammstedt and John, 2007), as worded for rating someone else. */
const BFI_ITEMS = [
  'is reserved',
  'is generally trusting',
  'tends to be lazy',
  'is relaxed, handles stress well',
  'has few artistic interests',
  'is outgoing, sociable',
  'tends to find fault with others',
  'does a thorough job',
  'gets nervous easily',
  'has an active imagination',
];

/** Ten has no digit of its own, and takes its Roman numeral. */
function numbers(lowest: number, highest: number): Question['options'] {
  return Array.from({ length: highest - lowest + 1 }, (_, i) => {
    const value = lowest + i;
    return { value, label: String(value), key: value === 10 ? 'x' : String(value) };
  });
}

const emotions = EMOTIONS.map((value, i) => ({
  value,
  label: `${i + 1} ${capitalised(value)}`,
  key: String(i + 1),
}));

const DEGREE_KEYS = '0 to 9, and X for 10';

export const TASKS: Record<ListeningTask, Task> = {
  personality: {
    title: 'Personality',
    instruction: 'Going by the voice alone, how far do you agree with each statement?',
    ends: '1 disagree strongly · 5 agree strongly',
    keys: '1 to 5',
    questions: QUESTIONS.map((column, i) => ({
      column,
      prompt: `This person ${BFI_ITEMS[i]}`,
      options: numbers(1, 5),
    })),
    source:
      'The statements are the BFI-10: B. Rammstedt and O. P. John, “Measuring personality in one minute or less: A 10-item short version of the Big Five Inventory in English and German”, Journal of Research in Personality 41(1), 203–212, 2007.',
  },
  friendliness: {
    title: 'Friendliness',
    instruction: 'Judge the manner of speaking, not what is said.',
    ends: '0 rude or angry · 10 willing, polite and pleasant',
    keys: DEGREE_KEYS,
    questions: [
      { column: 'friendliness', prompt: 'How friendly does it sound?', options: numbers(0, 10) },
    ],
  },
  softness: {
    title: 'Softness',
    instruction: 'Judge the pitch and the tone of the voice.',
    ends: '0 loud or harsh · 10 gentle and pleasant',
    keys: DEGREE_KEYS,
    questions: [{ column: 'softness', prompt: 'How soft does it sound?', options: numbers(0, 10) }],
  },
  emotion: {
    title: 'Emotion',
    instruction: 'Name the emotion that you hear. Add a second only if you are torn between two.',
    keys: '1 to 5',
    questions: [
      { column: 'emotion', prompt: 'First choice', options: emotions },
      { column: 'second_emotion', prompt: 'Second choice', options: emotions, isOptional: true },
    ],
  },
};

/** Sets an answer, or clears it. The second emotion is never the first one again. */
export function withAnswer(
  answers: Answers,
  column: keyof Answers,
  value?: number | string,
): Answers {
  const next: Answers = { ...answers, [column]: value };
  return next.second_emotion === next.emotion ? { ...next, second_emotion: undefined } : next;
}
