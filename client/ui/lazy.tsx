import { signal } from '@preact/signals';
import type { FunctionComponent } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { Button } from '../widgets/button.tsx';
import { Notice } from './notice.tsx';

/** A component whose script is fetched when it first shows. */
export function lazy<Props extends object>(
  load: () => Promise<FunctionComponent<Props>>,
): FunctionComponent<Props> {
  const loaded = signal<FunctionComponent<Props> | 'failed' | null>(null);
  const show = (component: FunctionComponent<Props> | 'failed'): void => {
    loaded.value = component;
  };
  return (props) => {
    useLayoutEffect(() => void load().then(show, () => show('failed')), []);
    const Loaded = loaded.value;
    if (Loaded !== 'failed') return Loaded && <Loaded {...props} />;
    return (
      <Notice
        title="Part of the page did not load"
        text="The connection dropped, or the server has been updated."
      >
        <Button label="Reload" kind="primary" onClick={() => location.reload()} />
      </Notice>
    );
  };
}
