import type { Workspace } from '../../state/workspace.ts';

/** Makes a tool's state on first use, so that its overlay, bar and panel all get the same one. */
export function perWorkspace<State>(
  create: (workspace: Workspace) => State,
): (workspace: Workspace) => State {
  const states = new WeakMap<Workspace, State>();
  return (workspace) => {
    const state = states.get(workspace) ?? create(workspace);
    states.set(workspace, state);
    return state;
  };
}

export interface ToolProps {
  workspace: Workspace;
}
