import type { RoomDocument } from './document.ts';
import type { Answer, RecordOf } from './records.ts';

/** An answer as those who did not give it may know it. */
export function publicAnswer({ questions }: RoomDocument, answer: Answer): Answer {
  return questions[answer.question]?.revealed ? answer : { ...answer, ball: null };
}

/** The document as one viewer may know it, or, with none given, as anyone may. */
export function visibleDocument(document: RoomDocument, viewer?: string): RoomDocument {
  const answers = Object.entries(document.answers).map(([id, answer]) => [
    id,
    id === viewer ? answer : publicAnswer(document, answer),
  ]);
  return { ...document, answers: Object.fromEntries(answers) };
}

/** The question that still takes answers, if any. */
export function openQuestion({ questions }: RoomDocument): RecordOf<'questions'> | undefined {
  return Object.values(questions).find(({ revealed }) => !revealed);
}
