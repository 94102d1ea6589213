import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { messageOf } from '../state/messages.ts';

/** Work that a dialog starts. It shows the failure itself, since a passing message would lie behind it. */
export function useTask(): { busy: boolean; problem: VNode | null; run(work: () => Promise<void>): void } {
  const [state, setState] = useState({ busy: false, problem: '' });
  return {
    busy: state.busy,
    problem: state.problem ? (
      <p class="problem" role="alert">
        {state.problem}
      </p>
    ) : null,
    run(work) {
      setState({ busy: true, problem: '' });
      work().then(
        () => setState({ busy: false, problem: '' }),
        (error) => setState({ busy: false, problem: messageOf(error) }),
      );
    },
  };
}
