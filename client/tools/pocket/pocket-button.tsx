import { ScanSearch } from 'lucide-preact';
import type { VNode } from 'preact';
import type { BallDetails } from '#shared/scene/scene';
import { Button } from '../../widgets/button.tsx';
import { layerOf } from '../common/balls.ts';
import type { ToolProps } from '../common/per-workspace.ts';
import { reporting } from '../common/tasks.ts';
import { hasChains } from './has-chains.ts';
import './pocket.css';

/** Shows on an atom of a room that has chains. */
export function PocketButton({
  workspace,
  details,
  onOpen,
}: ToolProps & { details: BallDetails; onOpen(): void }): VNode | null {
  const isAtom = layerOf(workspace, details.ball.layer)?.dataset.description.kind === 'molecule';
  if (!isAtom || !workspace.scene.layers.some(hasChains)) return null;
  function open(): void {
    const opening = import('./pocket.ts').then(({ openPocket }) => openPocket(workspace, details));
    void reporting(workspace, 'The pocket was not shown', opening);
    onOpen();
  }
  return (
    <div class="pocket-offer">
      <Button label="Show its pocket" icon={ScanSearch} kind="outline" onClick={open} />
    </div>
  );
}
