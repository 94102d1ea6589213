import { Download, Eye } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import type { Selection } from '#shared/room/records';
import type { SceneLayer } from '#shared/scene/scene';
import { Button } from '../../widgets/button.tsx';
import { shownLayers } from '../common/balls.ts';
import type { ToolProps } from '../common/per-workspace.ts';
import { type Entry, removeRecords } from '../common/records.ts';
import { newestOnly } from '../common/tasks.ts';
import { countBalls } from '../common/words.ts';
import { isOnServer, searchOnServer, shownOn } from './large-layers.ts';
import { saveShown } from './save-balls.ts';
import { restFromCounting, selectingOf } from './selecting.ts';

/** Selections overlap, and filters take more away, so the count is of what is left in the frame on show. */
function Remainder({ workspace, cutting }: ToolProps & { cutting: Entry<Selection>[] }): VNode {
  const { scene } = workspace;
  const layers = shownLayers(workspace).filter(({ id }) => cutting.some(({ layer }) => layer === id));
  const ids = layers.map(({ id }) => id);
  const [count, setCount] = useState<number | null>(null);
  const recount = useMemo(
    () =>
      newestOnly(async (wanted: SceneLayer[]) => {
        if (wanted.some(({ id }) => isOnServer(workspace, id))) setCount(null);
        const sets = await Promise.all(
          wanted.map((layer) =>
            isOnServer(workspace, layer.id)
              ? searchOnServer(workspace, layer.id, shownOn(workspace, layer))
              : scene.shown(layer.id),
          ),
        );
        // Where the server cannot count, the page would have to fetch all of a layer that is too large to hold.
        const isKnown = sets.every((balls) => balls !== undefined);
        setCount(isKnown ? sets.reduce((sum, balls) => sum + balls.count, 0) : null);
        await restFromCounting();
      }),
    [scene],
  );
  // The scene changes with each chunk that arrives, but the server's count does not.
  const questions = layers.map((layer) =>
    isOnServer(workspace, layer.id)
      ? [layer.id, layer.frame.count, shownOn(workspace, layer), workspace.away.value]
      : workspace.sceneVersion.value,
  );
  useEffect(() => recount(layers), [JSON.stringify([questions, cutting])]);
  const total = countBalls(
    workspace,
    layers.reduce((sum, { frame }) => sum + frame.count, 0),
    ids,
  );
  return (
    <div class="card tool-options remainder">
      <p class="hint numeric">
        Showing {count === null ? 'some' : count.toLocaleString('en')} of {total}
      </p>
      <Button
        label="Save what is shown as CSV"
        icon={Download}
        iconOnly
        disabled={!count}
        onClick={() => saveShown(workspace, layers)}
      />
      <Button
        label="Show all"
        icon={Eye}
        onClick={() =>
          removeRecords(
            workspace,
            'selections',
            cutting.map(({ id }) => id),
          )
        }
      />
    </div>
  );
}

/** Says that balls are missing from the picture, and brings them back. */
export function MissingBalls({ workspace }: ToolProps): VNode | null {
  const { styles } = workspace.document.value;
  const cutting = selectingOf(workspace).all.value.filter(
    ({ effect, layer }) => effect !== 'highlight' && !styles[layer]?.hidden,
  );
  void workspace.others.value;
  // What a leader leaves out is part of what they show.
  if (cutting.length === 0 || workspace.client.leader) return null;
  return <Remainder workspace={workspace} cutting={cutting} />;
}
