import { ChartBar, X } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { Workspace } from '../../state/workspace.ts';
import { Button, classes } from '../../widgets/button.tsx';
import { countOf } from '../../widgets/counts.ts';
import { ballKey, track } from '../common/balls.ts';
import { lookAt } from '../common/look-at.ts';
import type { ToolProps } from '../common/per-workspace.ts';
import { askingOf } from './asking.ts';
import { rowName, type TallyRow, tallyRows } from './tally-rows.ts';

export function VotesRow({ workspace, votes }: ToolProps & { votes: TallyRow }): VNode {
  const { balls, count } = votes;
  const { answerCount, myAnswer } = askingOf(workspace);
  const share = Math.round((100 * count) / answerCount.value);
  const show = (): void => {
    const place = track(workspace, balls[0]);
    if (typeof place === 'object') lookAt(workspace, [place.world]);
  };
  return (
    <li>
      <button type="button" class="votes row" style={{ '--share': `${share}%` }} onClick={show}>
        <span class="clip">{rowName(workspace, votes)}</span>
        {myAnswer.value && balls.map(ballKey).includes(ballKey(myAnswer.value)) && (
          <span class="badge">Yours</span>
        )}
        <span class="grow" />
        <strong class="numeric">{count}</strong>
        <span class="muted small numeric votes-share">{share}%</span>
      </button>
    </li>
  );
}

export function QuestionControls({ workspace }: ToolProps): VNode {
  const { question, reveal, end } = askingOf(workspace);
  return (
    <>
      {!question.value?.revealed && (
        <Button
          label="Reveal"
          icon={ChartBar}
          kind="primary"
          title="Show everyone the tally"
          onClick={reveal}
        />
      )}
      <Button label="End question" kind="outline" title="Remove it for everyone" onClick={end} />
    </>
  );
}

function answerState(workspace: Workspace): string {
  const { myAnswer, sending } = askingOf(workspace);
  if (!myAnswer.value) return 'Tap your answer in the picture.';
  if (!sending.value) return 'Answered. Tap again to change it.';
  return workspace.away.value ? 'Not sent yet. It counts if you are back before the reveal.' : 'Sending…';
}

/** Keeps the picture clear of a card for as long as that is on show. */
function keepClear({ covered, viewport }: Workspace, card: HTMLElement): () => void {
  const observer = new ResizeObserver(() => {
    covered.value = Math.max(0, viewport.peek().height - card.getBoundingClientRect().top);
  });
  observer.observe(card.parentElement ?? card);
  return () => {
    observer.disconnect();
    covered.value = 0;
  };
}

export function QuestionCard({ workspace }: ToolProps): VNode | null {
  const { question, onShow, asks, answering, answerCount, tally, dismiss } = askingOf(workspace);
  const card = useRef<HTMLElement>(null);
  useEffect(() => (card.current ? keepClear(workspace, card.current) : undefined), [workspace, onShow.value]);
  if (!question.value || !onShow.value) return null;
  const open = !question.value.revealed && !asks.value;
  const putToolDown = (): void => {
    workspace.tool.value = null;
  };
  return (
    <section
      ref={card}
      class={classes('card caption question', answering.value && 'answering')}
      aria-label="Question"
    >
      <div class="row">
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll a long question */}
        <p class="grow prose question-text" role="status" tabIndex={0}>
          {question.value.text}
        </p>
        {!workspace.presenting.value && (
          <Button label="Put the question aside" icon={X} iconOnly onClick={dismiss} />
        )}
      </div>
      {tally.value.length > 0 && (
        <ul class="entries">
          {tallyRows(workspace)
            .slice(0, 3)
            .map((votes) => (
              <VotesRow key={ballKey(votes.balls[0])} workspace={workspace} votes={votes} />
            ))}
        </ul>
      )}
      <div class="row wrap question-foot">
        <p class="grow muted" role="status">
          {answering.value && answerState(workspace)}
        </p>
        <span class="badge numeric">{countOf(answerCount.value, 'answer')}</span>
        {open && !answering.value && <Button label="Answer" kind="primary" onClick={putToolDown} />}

        {asks.value && workspace.canEdit.value && <QuestionControls workspace={workspace} />}
      </div>
    </section>
  );
}
