import type { Change, RoomDocument } from '#shared/room/document';
import type { Answer } from '#shared/room/records';

/** An answer is longer than this only if it names a ball by an id of a hundred characters or so. */
const PLAIN_ANSWER_BYTES = 256;

const sizes = new WeakMap<Answer, number>();

function sizeOf([id, answer]: [string, Answer]): number {
  const size = sizes.get(answer) ?? JSON.stringify(answer).length;
  sizes.set(answer, size);
  return id.length + size;
}

export function answerBytes({ answers }: RoomDocument): number {
  return Object.entries(answers).reduce((sum, entry) => sum + sizeOf(entry), 0);
}

/**
 * The removals that keep the answers within their space. Anyone with a view link can answer under ever new
 * identities, so a refusal would shut out whoever comes after them. Oversized answers go first, then those to
 * removed questions, and then those from the middle of the order of arrival, which spares both the people who
 * answered before a flood and those who answer after it.
 */
export function evictAnswers(document: RoomDocument, space: number): Change[] {
  let excess = answerBytes(document) - space;
  if (excess <= 0) return [];
  const entries = Object.entries(document.answers);
  const ranked = entries.map((entry, place) => {
    const [id, answer] = entry;
    const size = sizeOf(entry);
    const isOversized = size > PLAIN_ANSWER_BYTES * (1 + (answer.earlier?.length ?? 0));
    const kind = isOversized ? 0 : document.questions[answer.question] ? 2 : 1;
    return { id, size, rank: kind * entries.length + Math.abs(place - (entries.length - 1) / 2) };
  });
  const removals: Change[] = [];
  for (const { id, size } of ranked.sort((a, b) => a.rank - b.rank)) {
    if (excess <= 0) break;
    removals.push({ type: 'remove', collection: 'answers', id });
    excess -= size;
  }
  return removals;
}
