import { useComputed } from '@preact/signals';
import type { VNode } from 'preact';
import { useEffect, useMemo } from 'preact/hooks';
import { createImporter } from '../../state/importer.ts';
import { isTouchScreen } from '../../state/layout.ts';
import type { OpenRoom } from '../../state/open-room.ts';
import { chartingOf } from '../../tools/charts/charting.ts';
import { ToolDock, ToolOverlay } from '../../tools/index.tsx';
import { viewingOf } from '../../tools/views/viewing.ts';
import { classes } from '../../widgets/button.tsx';
import { Dialogs } from '../dialogs/dialogs.tsx';
import { FileDrop } from '../file-drop.tsx';
import { lazy } from '../lazy.tsx';
import { AxisLabels } from '../overlay/axis-labels.tsx';
import { Gizmo } from '../overlay/gizmo.tsx';
import { Legends } from '../overlay/legends.tsx';
import { ScaleBar } from '../overlay/scale-bar.tsx';
import { ViewerCameras } from '../overlay/viewer-cameras.tsx';
import { Toasts } from '../toasts.tsx';
import { ActionBar, EmbedBar } from './action-bar.tsx';
import { OwnPicture } from './audience-switch.tsx';
import { type Contents, fillRoom } from './fill-room.ts';
import { FollowBanner, FollowBorder } from './follow-banner.tsx';
import './hud.css';
import './bars.css';
import { ImportJobs } from './import-jobs.tsx';
import { makeRoomForPanels } from './make-room.ts';
import { People } from './people.tsx';
import { BackToData, EmptyState, Thinned, Troubles } from './room-state.tsx';
import { listenToPageKeys } from './shortcuts.ts';
import { TitleBar } from './title-bar.tsx';

const Panel = lazy(async () => (await import('../panel/panel.tsx')).Panel);
const [ChartTray, ChartChooser, SectionOutlines] = (
  ['ChartTray', 'ChartChooser', 'SectionOutlines'] as const
).map((name) => lazy(async () => (await import('../../tools/charts/chart-tray.tsx'))[name]));

export interface HudProps {
  room: OpenRoom;
  /** The saved view that the link opens on. */
  view?: string;
  contents?: Contents;
}

function explainFlying(room: OpenRoom): void {
  const touch = isTouchScreen();
  room.say(
    touch
      ? 'Drag to look around, and spread two fingers to fly.'
      : 'Drag to look around, and fly with W A S D or the wheel.',
  );
}

/** Everything that floats over a room's picture. */
export function Hud({ room, view, contents }: HudProps): VNode {
  const importer = useMemo(() => createImporter(room), [room]);
  const { compact } = room;
  const canEdit = room.canEdit.value;
  const { hasAny: hasCharts, choosing } = chartingOf(room);
  useEffect(() => listenToPageKeys(room), [room]);
  useEffect(() => makeRoomForPanels(room), [room]);
  useEffect(() => void (contents && fillRoom(room, importer, contents)), [room, importer, contents]);
  useEffect(() => void (view && viewingOf(room).open(view)), [room, view]);
  const flies = useComputed(() => room.viewpoint.handling.value === 'fly').value;
  useEffect(() => void (flies && explainFlying(room)), [room, flies]);
  return (
    <>
      <AxisLabels room={room} />
      <ViewerCameras room={room} />
      <div class="cover">
        {hasCharts.value && <SectionOutlines workspace={room} />}
        <ToolOverlay workspace={room} />
      </div>
      <FollowBorder room={room} />
      <div class={classes('hud cover', compact && 'compact', room.panel.value && 'with-panel')}>
        <header class="hud-top">
          {!compact && <TitleBar room={room} importer={importer} />}
          {!compact && !room.file && <People room={room} />}
          {compact ? <EmbedBar room={room} /> : <ActionBar room={room} />}
        </header>
        <div class="hud-free">
          <EmptyState room={room} importer={importer} />
          <div class="hud-grid">
            <div class="hud-left">
              <Legends room={room} />
              <div class="hud-corner">
                <Gizmo room={room} />
                <ScaleBar room={room} />
              </div>
            </div>
            <div class="hud-news">
              <FollowBanner room={room} />
              <OwnPicture room={room} />
              <Thinned room={room} />
              <Troubles room={room} />
              <ImportJobs importer={importer} />
              <BackToData room={room} />
              <Toasts />
            </div>
            <div class="hud-dock">
              <ToolDock workspace={room}>{choosing.value && <ChartChooser workspace={room} />}</ToolDock>
            </div>
          </div>
        </div>
        {hasCharts.value && <ChartTray workspace={room} />}
        {room.panel.value && <Panel room={room} importer={importer} />}
      </div>
      <Dialogs room={room} />
      <FileDrop
        text={
          canEdit
            ? 'Drop to add to this room'
            : `Adding files takes ${room.file ? 'Ballroom itself' : 'an edit link'}`
        }
        onFiles={canEdit ? importer.addFiles : undefined}
      />
    </>
  );
}
