import { signal } from '@preact/signals';

export interface Message {
  text: string;
  tone: 'info' | 'error';
  action?: { label: string; run(): void };
}

const MOST_AT_ONCE = 3;

/** Passing messages, oldest first. */
export const messages = signal<readonly Message[]>([]);

export function dismiss(message: Message): void {
  messages.value = messages.peek().filter((other) => other !== message);
}

/** An error stays until it is dismissed. Anything else goes once there has been time to read it. */
export function say(text: string, tone: Message['tone'] = 'info', action?: Message['action']): Message {
  const message = { text, tone, action };
  messages.value = [...messages.peek().filter((other) => other.text !== text), message].slice(-MOST_AT_ONCE);
  if (tone === 'info') setTimeout(() => dismiss(message), (action ? 7000 : 3000) + 45 * text.length);
  return message;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function sayError(error: unknown): void {
  say(messageOf(error), 'error');
}
