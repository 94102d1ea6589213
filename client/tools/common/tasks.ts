import { messageOf } from '../../state/messages.ts';
import type { Workspace } from '../../state/workspace.ts';

/** Tells the user when a task fails. `failure` says what did not happen, and the error says why. */
export async function reporting(
  workspace: Workspace,
  failure: string,
  task: Promise<unknown>,
): Promise<void> {
  try {
    await task;
  } catch (error) {
    workspace.say(`${failure}: ${messageOf(error)}`, 'error');
  }
}

/** Runs one task at a time, and of those asked for meanwhile only the newest. A failed one is let go. */
export function newestOnly<Input>(task: (input: Input) => Promise<void>): (input: Input) => void {
  let waiting: { input: Input } | null = null;
  let running = false;
  async function run(): Promise<void> {
    running = true;
    while (waiting) {
      const { input } = waiting;
      waiting = null;
      await Promise.allSettled([task(input)]);
    }
    running = false;
  }
  return (input) => {
    waiting = { input };
    if (!running) void run();
  };
}
