import type { RoomDocument } from './document.ts';
import type { Answer, RecordOf } from './records.ts';

/** An answer as its giver knows it. */
export function ownAnswer({ question, ball }: Answer): Answer {
  return { question, ball };
}

/** An answer as those who did not give it may know it. */
export function publicAnswer({ questions }: RoomDocument, { question, ball }: Answer): Answer {
  return { question, ball: questions[question]?.revealed ? ball : null };
}

/** The document as one viewer may know it, or, with none given, as anyone may. */
export function visibleDocument(document: RoomDocument, viewer?: string): RoomDocument {
  const answers = Object.entries(document.answers).map(([id, answer]) => [
    id,
    id === viewer ? ownAnswer(answer) : publicAnswer(document, answer),
  ]);
  return { ...document, answers: Object.fromEntries(answers) };
}

/** The question that still takes answers, if any. */
export function openQuestion({ questions }: RoomDocument): RecordOf<'questions'> | undefined {
  return Object.values(questions).find(({ revealed }) => !revealed);
}
