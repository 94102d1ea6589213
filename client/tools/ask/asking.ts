import { computed, signal } from '@preact/signals';
import type { Change } from '#shared/room/document';
import { randomId } from '#shared/room/ids';
import type { Answer, BallRef } from '#shared/room/records';
import { ballKey } from '../common/balls.ts';
import { uncover } from '../common/look-at.ts';
import { perWorkspace } from '../common/per-workspace.ts';
import { newestFirst } from '../common/records.ts';
import { restoreUnsent } from '../common/unsent.ts';

interface Votes {
  ball: BallRef;
  count: number;
}

/** The balls that were given as answers, the most popular first. */
function tallyOf(answers: readonly Answer[]): Votes[] {
  const votes = new Map<string, Votes>();
  for (const { ball } of answers) {
    if (ball) votes.set(ballKey(ball), { ball, count: (votes.get(ballKey(ball))?.count ?? 0) + 1 });
  }
  return [...votes.values()].sort((a, b) => b.count - a.count);
}

export const askingOf = perWorkspace((workspace) => {
  const questions = computed(() => workspace.document.value.questions);
  const answerRecords = computed(() => workspace.document.value.answers);
  const question = computed(() => newestFirst(questions.value).at(0));
  const answers = computed(() =>
    Object.values(answerRecords.value).filter((answer) => answer.question === question.value?.id),
  );
  const stage = computed(() => question.value && `${question.value.id} ${question.value.revealed}`);
  const putAside = signal<string | undefined>(undefined);
  const onShow = computed(() => stage.value !== undefined && stage.value !== putAside.value);
  const asks = computed(
    () => workspace.presenting.value || question.value?.author.viewer === workspace.author.value.viewer,
  );

  const unsentAnswers = signal(0);
  workspace.following.returns.subscribe(() => {
    putAside.value = undefined;
  });

  const share = (changes: Change[]): void => workspace.change(changes, { audience: 'everyone' });
  const removals = (): Change[] =>
    Object.keys(questions.value).map((id) => ({ type: 'remove', collection: 'questions', id }));

  return {
    /** The room has one question at a time. */
    question,
    answerCount: computed(() => answers.value.length),
    tally: computed(() => (question.value?.revealed ? tallyOf(answers.value) : [])),
    /** False while this viewer has put the question aside. The reveal brings it back. */
    onShow,
    /** Whether this viewer runs the question, and so does not answer it. */
    asks,
    /** Whether a tap on a ball is an answer. */
    answering: computed(
      () => onShow.value && !asks.value && !question.value?.revealed && !workspace.tool.value,
    ),
    myAnswer: computed(() => {
      const answer = answerRecords.value[workspace.author.value.viewer];
      return answer && answer.question === question.value?.id ? answer.ball : null;
    }),
    /** Whether the room does not have that answer yet. */
    sending: computed(() => unsentAnswers.value > 0),
    show(): void {
      putAside.value = undefined;
    },
    ask(text: string): void {
      const value = {
        author: workspace.author.value,
        createdAt: workspace.client.now(),
        text,
        revealed: false,
      };
      workspace.change([...removals(), { type: 'put', collection: 'questions', id: randomId(), value }], {
        audience: 'everyone',
        onRefused: () => restoreUnsent(workspace, 'question', text),
      });
      uncover(workspace);
    },
    answer(ball: BallRef): void {
      if (!question.value) return;
      const value = { question: question.value.id, ball };
      const change: Change = { type: 'put', collection: 'answers', id: workspace.author.value.viewer, value };
      // The workspace keeps every change of a view link private, and this is the one that the room takes.
      unsentAnswers.value++;
      workspace.client
        .edit([change])
        .catch(() => workspace.say('Your answer was not counted.', 'error'))
        .finally(() => unsentAnswers.value--);
    },
    reveal(): void {
      if (question.value)
        share([
          { type: 'patch', collection: 'questions', id: question.value.id, fields: { revealed: true } },
        ]);
    },
    end(): void {
      share(removals());
      workspace.offerUndo('The question was ended for everyone.');
    },
    dismiss(): void {
      putAside.value = stage.value;
    },
  };
});
