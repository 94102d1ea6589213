import { ChartBar, X } from 'lucide-preact';
import type { VNode } from 'preact';
import { Button } from '../../widgets/button.tsx';
import { countOf } from '../../widgets/counts.ts';
import { ballKey, nameOf, track } from '../common/balls.ts';
import { lookAt } from '../common/look-at.ts';
import type { ToolProps } from '../common/per-workspace.ts';
import { askingOf, type Votes } from './asking.ts';

export function VotesRow({ workspace, votes: { ball, count } }: ToolProps & { votes: Votes }): VNode {
  const { answerCount, myAnswer } = askingOf(workspace);
  const share = Math.round((100 * count) / answerCount.value);
  const show = (): void => {
    const place = track(workspace, ball);
    if (typeof place === 'object') lookAt(workspace, [place.world]);
  };
  return (
    <li>
      <button type="button" class="votes row" style={{ '--share': `${share}%` }} onClick={show}>
        <span class="clip">{nameOf(workspace, ball)}</span>
        {myAnswer.value && ballKey(myAnswer.value) === ballKey(ball) && <span class="badge">Yours</span>}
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

export function QuestionCard({ workspace }: ToolProps): VNode | null {
  const { question, onShow, asks, answering, answerCount, myAnswer, tally, setOnShow } = askingOf(workspace);
  if (!question.value || !onShow.value) return null;
  const open = !question.value.revealed && !asks.value;
  const putToolDown = (): void => {
    workspace.tool.value = null;
  };
  return (
    <section class="card caption question" aria-label="Question">
      <div class="row">
        <p class="grow prose question-text" role="status">
          {question.value.text}
        </p>
        <span class="badge numeric">{countOf(answerCount.value, 'answer')}</span>
        <Button label="Put the question aside" icon={X} iconOnly onClick={() => setOnShow(false)} />
      </div>
      {tally.value.length > 0 && (
        <ul class="entries">
          {tally.value.slice(0, 3).map((votes) => (
            <VotesRow key={ballKey(votes.ball)} workspace={workspace} votes={votes} />
          ))}
        </ul>
      )}
      <div class="row question-foot">
        <p class="grow muted" role="status">
          {answering.value &&
            (myAnswer.value ? 'Answered. Tap another ball to change it.' : 'Tap a ball to answer.')}
        </p>
        {open && !answering.value && <Button label="Answer" kind="primary" onClick={putToolDown} />}

        {asks.value && workspace.canEdit.value && <QuestionControls workspace={workspace} />}
      </div>
    </section>
  );
}
