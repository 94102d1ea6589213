import { dequal } from 'dequal/lite';
import { ownAnswer } from '#shared/room/answers';
import type { Change, RoomDocument } from '#shared/room/document';
import type { Answer } from '#shared/room/records';

const MOST_EARLIER = 20;

/** `current` in the place of a viewer's answer, which joins their earlier ones. */
function replacing(old: Answer | undefined, current: Answer): Answer {
  const earlier = (old ? [ownAnswer(old), ...(old.earlier ?? [])] : [])
    .filter(({ question }) => question !== current.question)
    .slice(0, MOST_EARLIER);
  return { ...ownAnswer(current), ...(earlier.length > 0 && { earlier }) };
}

/**
 * Each viewer has one answer, so one to a new question takes the place of the last. These changes keep that, and bring
 * it back when an undo brings back its question.
 */
export function keepEarlierAnswers(before: RoomDocument, after: RoomDocument): Change[] {
  if (before.answers === after.answers && before.questions === after.questions) return [];
  const hasReturned = ({ question }: Answer): boolean =>
    question in after.questions && !(question in before.questions);
  const changes: Change[] = [];
  for (const id in after.answers) {
    const [old, answer] = [before.answers[id], after.answers[id]];
    if (old === answer && before.questions === after.questions) continue;
    const value = replacing(old, old === answer ? (old.earlier?.find(hasReturned) ?? old) : answer);
    if (!dequal(value, answer)) changes.push({ type: 'put', collection: 'answers', id, value });
  }
  return changes;
}
