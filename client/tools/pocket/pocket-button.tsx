import { ScanSearch } from 'lucide-preact';
import type { VNode } from 'preact';
import type { BallDetails } from '#shared/scene/scene';
import { compositionOf } from '#shared/style/composition';
import { Button } from '../../widgets/button.tsx';
import { layerOf } from '../common/balls.ts';
import type { ToolProps } from '../common/per-workspace.ts';
import { reporting } from '../common/tasks.ts';

/** Shows on an atom of a room that has chains. */
export function PocketButton({
  workspace,
  details,
  onOpen,
}: ToolProps & { details: BallDetails; onOpen(): void }): VNode | null {
  const hasChains = workspace.scene.layers.some(
    ({ frame, dataset: { description } }) =>
      description.kind === 'molecule' && compositionOf(frame, description).polymer > 0,
  );
  if (!hasChains || layerOf(workspace, details.ball.layer)?.dataset.description.kind !== 'molecule')
    return null;
  function open(): void {
    const opening = import('./pocket.ts').then(({ openPocket }) => openPocket(workspace, details));
    void reporting(workspace, 'The pocket was not shown', opening);
    onOpen();
  }
  return <Button label="Show its pocket" icon={ScanSearch} kind="outline" onClick={open} />;
}
