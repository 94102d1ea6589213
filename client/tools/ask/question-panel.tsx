import type { VNode } from 'preact';
import { Button } from '../../widgets/button.tsx';
import { countOf } from '../../widgets/counts.ts';
import { Section } from '../../widgets/section.tsx';
import { ballKey } from '../common/balls.ts';
import { Composer } from '../common/composer.tsx';
import { LongList } from '../common/long-list.tsx';
import type { ToolProps } from '../common/per-workspace.ts';
import { unsentOf } from '../common/unsent.ts';
import { askingOf } from './asking.ts';
import { QuestionControls, VotesRow } from './question-card.tsx';
import { tallyRows } from './tally-rows.ts';

export function QuestionPanel({ workspace }: ToolProps): VNode | null {
  const { question, answerCount, onShow, asks, show, ask } = askingOf(workspace);
  const canEdit = workspace.canEdit.value;
  if (!canEdit && !question.value) return null;
  const rows = tallyRows(workspace);
  const row = (index: number): VNode => (
    <VotesRow key={ballKey(rows[index].balls[0])} workspace={workspace} votes={rows[index]} />
  );
  return (
    <Section title="Ask the room">
      {question.value ? (
        <>
          <p class="prose excerpt">{question.value.text}</p>
          <p class="muted small">{countOf(answerCount.value, 'answer')}</p>
          <LongList count={rows.length} row={row} page={8} />
          <div class="row wrap">
            {!onShow.value && <Button label="Show the question" kind="outline" onClick={show} />}
            {canEdit && !(asks.value && onShow.value) && <QuestionControls workspace={workspace} />}
          </div>
        </>
      ) : (
        <p class="muted">
          Everyone answers by tapping the picture. The tally stays hidden until you reveal it.
        </p>
      )}
      {canEdit && (!question.value || question.value.revealed) && (
        <Composer
          label="Write a question"
          action="Ask"
          unsent={unsentOf(workspace)('question')}
          onSend={ask}
        />
      )}
    </Section>
  );
}
