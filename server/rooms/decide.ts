import prettyBytes from 'pretty-bytes';
import { BallroomError } from '#shared/protocol/errors';
import { isComment } from '#shared/room/comments';
import { changedFields, type Difference } from '#shared/room/differences';
import { type Change, isEditor, type Role, type RoomDocument } from '#shared/room/document';
import type { Author, Collection } from '#shared/room/records';
import { effectiveChanges, type Operation } from '#shared/room/revert';
import { answerBytes, evictAnswers } from './answer-space.ts';
import { keepEarlierAnswers } from './earlier-answers.ts';
import { netChanges } from './net-changes.ts';
import { advance, fingerprint, type RoomState, type Step } from './state.ts';

export interface Editor {
  role: Role;
  viewer: string;
}

/** What an editor may change in a record that someone else wrote. */
const OPEN_FIELDS: Partial<Record<Collection, string>> = {
  notes: 'resolved',
  questions: 'revealed',
  selections: 'effect',
};

function forbid(message: string): never {
  throw new BallroomError('forbidden', message);
}

/** Looks at no stored answer, so that a refusal tells nothing about one. */
function checkRole(change: Change, { role, viewer }: Editor, { settings }: RoomDocument): void {
  if (change.type !== 'settings' && change.collection === 'answers') {
    if (change.id !== viewer && (!isEditor(role) || change.type !== 'remove'))
      forbid('Each viewer answers for themselves.');
  } else if (role === 'view') {
    forbid('A view link cannot change the room. Ask for an edit link.');
  } else if (role === 'comment' && !isComment(change)) {
    forbid('A comment link writes only notes, replies and measurements. Ask for an edit link.');
  } else if (change.type === 'settings') {
    const { name = settings.name, presenter } = change.fields;
    if (name !== settings.name && role !== 'owner') forbid('Only the owner can rename the room.');
    if (presenter && presenter.viewer !== viewer) forbid('Nobody can be made to present by someone else.');
  }
}

/** Removing a note removes its replies, so it is refused while anyone else's are there. */
function checkOwnWork({ collection, before, after }: Difference, { viewer }: Editor): void {
  const isForeign = (record?: object): boolean =>
    record !== undefined && 'author' in record && (record.author as Author).viewer !== viewer;
  if (!isForeign(before) && !isForeign(after)) return;
  const advice = collection === 'replies' && !after ? " A note with others' replies can be resolved." : '';
  forbid(`A comment link changes only what it wrote itself.${advice}`);
}

function checkAuthor(difference: Difference, { viewer }: Editor, { removed }: RoomState): void {
  const { collection, before, after } = difference;
  if (!after || !('author' in after)) return;
  if (before && 'author' in before) {
    if (before.author.viewer === viewer && after.author.viewer === viewer) return;
    if (Object.keys(changedFields(before, after)).every((field) => field === OPEN_FIELDS[collection])) return;
    forbid('Only its author can change that.');
  }
  if (after.author.viewer !== viewer && !removed.includes(fingerprint(difference, after))) {
    forbid("Nothing can be written in someone else's name.");
  }
}

function checkAnswer(
  { collection, id, before, after }: Difference,
  { viewer }: Editor,
  document: RoomDocument,
): void {
  const answer = after ?? before;
  if (collection !== 'answers' || id !== viewer || !answer || !('question' in answer)) return;
  const question = document.questions[answer.question];
  if (question ? question.revealed : after) throw new BallroomError('conflict', 'That question is closed.');
}

function checkTarget(change: Change, before: RoomDocument, after: RoomDocument): void {
  if (change.type === 'settings' || change.type === 'remove') return;
  const { collection, id } = change;
  const patchesNothing = change.type === 'patch' && !before[collection][id] && !after[collection][id];
  const reply = collection === 'replies' ? after.replies[id] : undefined;
  if (patchesNothing || (reply && !after.notes[reply.note])) {
    throw new BallroomError('conflict', 'Someone has removed what this edit was for.');
  }
}

/** Answers have a space of their own, so that they and the editors' work never crowd each other out. */
function checkSize(before: RoomState, after: RoomState, documentBytes: number): void {
  if (after.bytes <= documentBytes) return;
  const [old, current] = [before, after].map(({ bytes, document }) => bytes - answerBytes(document));
  if (current <= documentBytes || current <= old) return;
  const size = prettyBytes(documentBytes, { binary: true });
  throw new BallroomError(
    'too-large',
    `The room's notes, views and styles can take up to ${size}. Remove some.`,
  );
}

/**
 * What an operation does to a room; throws its rejection. A null editor is the server, which may do anything.
 * With no changes, the state is the one that was given.
 */
export function decide(
  state: RoomState,
  operation: Operation,
  editor: Editor | null,
  documentBytes: number,
): Step & { changes: Change[] } {
  if (editor) for (const change of operation.changes) checkRole(change, editor, state.document);
  const wanted = effectiveChanges(state.document, operation, editor?.viewer ?? '');
  const step = advance(state, wanted);
  const { document, bytes } = step.state;
  if (editor) {
    for (const change of wanted) checkTarget(change, state.document, document);
    for (const difference of step.differences) {
      if (editor.role === 'comment') checkOwnWork(difference, editor);
      checkAuthor(difference, editor, state);
      checkAnswer(difference, editor, document);
    }
  }
  // Comments leave half of the space to the editors.
  checkSize(state, step.state, editor?.role === 'comment' ? documentBytes / 2 : documentBytes);
  const net = netChanges(wanted, state.document, document, step.differences);
  if (net.length === 0) return { state, differences: [], changes: [] };
  const answerSpace = documentBytes / 2;
  const mayOverflow = bytes > answerSpace && document.answers !== state.document.answers;
  const evictions = mayOverflow ? evictAnswers(document, answerSpace) : [];
  const added = [...keepEarlierAnswers(state.document, document), ...evictions];
  if (net === wanted && added.length === 0) return { ...step, changes: wanted };
  // Memory must hold exactly what the log will give back.
  const changes = [...net, ...added];
  return { ...advance(state, changes), changes };
}
