import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Button, type ButtonProps } from '../widgets/button.tsx';
import { Dialog } from '../widgets/dialog.tsx';
import { useTask } from './use-task.tsx';

interface ConfirmProps extends ButtonProps {
  question: string;
  consequence: string;
  /** Choices that go with the question. */
  options?: ComponentChildren;
  /** The text on the button that goes ahead. */
  answer: string;
  onConfirm(): Promise<void>;
}

/** A button for what cannot be undone, which asks first. */
export function ConfirmButton({
  question,
  consequence,
  options,
  answer,
  onConfirm,
  ...button
}: ConfirmProps): VNode {
  const [asking, setAsking] = useState(false);
  const { busy, problem, run } = useTask();
  const close = (): void => setAsking(false);
  return (
    <>
      <Button {...button} onClick={() => setAsking(true)} />
      {asking && (
        <Dialog title={question} onClose={close}>
          <p class="breakable">{consequence}</p>
          {options}
          {problem}
          <div class="row end">
            <Button label="Cancel" kind="outline" onClick={close} />
            <Button
              label={answer}
              kind="danger"
              class="outline"
              disabled={busy}
              onClick={() => run(() => onConfirm().then(close))}
            />
          </div>
        </Dialog>
      )}
    </>
  );
}
