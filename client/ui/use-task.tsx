import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../state/messages.ts';

interface Task {
  busy: boolean;
  problem: VNode | null;
  /** The signal aborts on `cancel`, and when the dialog closes. */
  run(work: (signal: AbortSignal) => Promise<void>): void;
  cancel(): void;
}

/** Work that a dialog starts. It shows the failure itself, since a passing message would lie behind it. */
export function useTask(): Task {
  const running = useRef<AbortController>(undefined);
  const cancel = (): void => running.current?.abort();
  useEffect(() => cancel, []);
  const [state, setState] = useState({ busy: false, problem: '' });
  return {
    busy: state.busy,
    problem: state.problem ? (
      <p class="problem" role="alert">
        {state.problem}
      </p>
    ) : null,
    cancel,
    run(work) {
      running.current = new AbortController();
      const { signal } = running.current;
      setState({ busy: true, problem: '' });
      work(signal).then(
        () => setState({ busy: false, problem: '' }),
        (error) => setState({ busy: false, problem: signal.aborted ? '' : messageOf(error) }),
      );
    },
  };
}
