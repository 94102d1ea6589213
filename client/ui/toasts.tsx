import { CircleAlert, X } from 'lucide-preact';
import type { VNode } from 'preact';
import { dismiss, type Message, messages } from '../state/messages.ts';
import { Button } from '../widgets/button.tsx';
import './toasts.css';

function Toast({ message }: { message: Message }): VNode {
  const { text, tone, action } = message;
  const act = (): void => {
    dismiss(message);
    action?.run();
  };
  return (
    <div class="toast card row" role={tone === 'error' ? 'alert' : undefined}>
      {tone === 'error' && <CircleAlert class="problem" size={16} aria-hidden="true" />}
      <p class="grow">{text}</p>
      {action && <Button label={action.label} kind="outline" onClick={act} />}
      <Button label="Dismiss" icon={X} iconOnly onClick={() => dismiss(message)} />
    </div>
  );
}

export function Toasts(): VNode {
  return (
    <div class="toasts stack" aria-live="polite">
      {messages.value.map((message) => (
        <Toast key={message.text} message={message} />
      ))}
    </div>
  );
}
