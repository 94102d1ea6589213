import { MessageCircle, Ruler, X } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { className } from '#shared/data/class-names';
import { isFlat } from '#shared/data/description';
import type { BallRef } from '#shared/room/records';
import type { BallDetails } from '#shared/scene/scene';
import { Button } from '../../widgets/button.tsx';
import { formatCoordinate } from '../../widgets/numbers.ts';
import { askingOf } from '../ask/asking.ts';
import { besides } from '../common/anchored.ts';
import { ballKey, describeBall, lastingRef, layerOf, nameFrom, positionOf, track } from '../common/balls.ts';
import type { ToolProps } from '../common/per-workspace.ts';
import { onScreen, pictureOf } from '../common/picture.ts';
import { Ring } from '../common/ring.tsx';
import { newestOnly } from '../common/tasks.ts';
import { wordFor } from '../common/words.ts';
import { measuringOf } from '../measure/measuring.ts';
import { notingOf } from '../notes/noting.ts';
import { PocketButton } from '../pocket/pocket-button.tsx';
import { inspectorOf } from './inspector.ts';

/** More rows than these would not fit beside the pointer. */
const HOVER_ROWS = 16;
/** A pointer on its way gets the names alone, which cover little. */
const REST_MILLISECONDS = 350;

function Fields({ workspace, details, limit }: ToolProps & { details: BallDetails; limit?: number }): VNode {
  const description = layerOf(workspace, details.ball.layer)?.dataset.description;
  const { layers } = workspace.document.value;
  const rows = [
    ...(details.ball.copy ? [['copy', details.ball.copy]] : []),
    ...positionOf(details)
      .slice(0, description && isFlat(description) ? 2 : 3)
      .map((value, axis) => [
        description?.axes[axis] ?? 'xyz'[axis],
        `${formatCoordinate(value, description?.steps?.[axis])} ${description?.axisUnits?.[axis] ?? description?.unit ?? ''}`,
      ]),
    ...details.fields.map(([name, value]) => [
      name,
      value === '' || Number.isNaN(value)
        ? '–'
        : description
          ? className(description, name, String(value))
          : value,
    ]),
    ...(Object.keys(layers).length > 1 ? [['layer', layers[details.ball.layer]?.name]] : []),
  ];
  return (
    <>
      <dl class="fields numeric small">
        {rows.slice(0, limit).map(([name, value], index) => (
          <div key={index}>
            <dt class="muted clip">{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      {limit && rows.length > limit && <p class="muted small">Click for {rows.length - limit} more</p>}
    </>
  );
}

function PinnedCard({ workspace, ball }: ToolProps & { ball: BallRef }): VNode | null {
  const { pinned } = inspectorOf(workspace);
  const [details, setDetails] = useState<BallDetails | null>(null);
  const refresh = useMemo(
    () =>
      newestOnly(async (wanted: BallRef) => {
        const found = await describeBall(workspace, wanted);
        if (found) setDetails(found);
      }),
    [workspace],
  );
  useEffect(() => refresh(ball), [ball, workspace.sceneVersion.value]);
  if (!details) return null;

  const place = track(workspace, ball);
  const view = pictureOf(workspace).view.value;
  const world = typeof place === 'object' ? place.world : details.world;
  const spot = onScreen(view, world);
  const close = (): void => {
    pinned.value = null;
  };
  const measure = (): void => {
    workspace.tool.value = 'measure';
    measuringOf(workspace).pick(lastingRef(workspace, details));
    close();
  };
  const note = (): void => {
    notingOf(workspace).start({ place: world, details });
    close();
  };
  if (!spot) return null;
  const word = wordFor(workspace, 1, [ball.layer]);
  return (
    <>
      <Ring workspace={workspace} ball={ball} />
      <section
        class="card floating details"
        aria-label="Ball details"
        style={besides(spot, workspace.viewport.value)}
      >
        <div class="row floating-head">
          <strong class="grow clip">{nameFrom(workspace, details)}</strong>
          <Button label={`Measure this ${word}`} icon={Ruler} iconOnly onClick={measure} />
          {workspace.canComment.value && (
            <Button label={`Pin a note to this ${word}`} icon={MessageCircle} iconOnly onClick={note} />
          )}
          <Button label="Close details" icon={X} iconOnly shortcut="Esc" onClick={close} />
        </div>
        <PocketButton workspace={workspace} details={details} onOpen={close} />
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll a long list */}
        <div class="floating-body" tabIndex={0}>
          {place === 'absent' ? (
            <p class="muted">This {word} is not in this frame.</p>
          ) : (
            <Fields workspace={workspace} details={details} />
          )}
        </div>
      </section>
    </>
  );
}

function Tooltip({ workspace }: ToolProps): VNode | null {
  const { hovered, pinned } = inspectorOf(workspace);
  const hover = hovered.value;
  const key = hover && ballKey(hover.details.ball);
  const [restedOn, setRestedOn] = useState<string | null>(null);
  useEffect(() => {
    const timer = setTimeout(setRestedOn, REST_MILLISECONDS, key);
    return () => clearTimeout(timer);
  }, [key]);
  if (!hover || (pinned.value && ballKey(pinned.value) === key) || notingOf(workspace).draft.value)
    return null;
  return (
    <div class="card floating tooltip" role="tooltip" style={besides(hover, workspace.viewport.value)}>
      <strong class="clip">{nameFrom(workspace, hover.details)}</strong>
      {/* With a tool in hand, the name is enough and the fields would cover the next ball. */}
      {!workspace.tool.value && restedOn === key && (
        <Fields workspace={workspace} details={hover.details} limit={HOVER_ROWS} />
      )}
    </div>
  );
}

export function BallCards({ workspace }: ToolProps): VNode | null {
  const pinned = inspectorOf(workspace).pinned.value;
  return (
    <>
      {pinned && <PinnedCard key={ballKey(pinned)} workspace={workspace} ball={pinned} />}
      {/* A ball's name would give the answer away. */}
      {!askingOf(workspace).answering.value && <Tooltip workspace={workspace} />}
    </>
  );
}
