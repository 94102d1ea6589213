import { ExternalLink, Focus, Maximize2, Presentation, Share2, SlidersHorizontal } from 'lucide-preact';
import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import type { OpenRoom } from '../../state/open-room.ts';
import type { PanelTab } from '../../state/workspace.ts';
import { viewingOf } from '../../tools/views/viewing.ts';
import { Button } from '../../widgets/button.tsx';
import { openDialog } from '../dialogs/open-dialog.ts';
import { AudienceSwitch } from './audience-switch.tsx';

export function ActionBar({ room }: { room: OpenRoom }): VNode {
  const { following, panel } = room;
  const presenting = room.presenting.value;
  const presenter = following.presenter.value;
  const lastTab = useRef<PanelTab>('layers');
  lastTab.current = panel.value ?? lastTab.current;
  return (
    <div class="action-bar bar card">
      {room.canEdit.value && <AudienceSwitch room={room} />}
      {room.canEdit.value && (
        <Button
          label="Present"
          title={
            presenting
              ? 'Stop presenting'
              : presenter
                ? `Take over from ${presenter.name}`
                : 'Have everyone follow your view'
          }
          icon={Presentation}
          pressed={presenting}
          onClick={presenting ? following.endPresentation : viewingOf(room).present}
        />
      )}
      {room.links && (
        <Button label="Share" icon={Share2} kind="primary" onClick={() => openDialog('share')} />
      )}
      <Button
        label="Panel"
        title="Layers, views, notes and camera"
        icon={SlidersHorizontal}
        iconOnly
        pressed={panel.value !== null}
        onClick={() => {
          panel.value = panel.value ? null : lastTab.current;
        }}
      />
    </div>
  );
}

function toggleFullScreen(): void {
  void (document.fullscreenElement
    ? document.exitFullscreen()
    : document.documentElement.requestFullscreen());
}

/** All that an embed shows at the top. */
export function EmbedBar({ room }: { room: OpenRoom }): VNode {
  return (
    <div class="action-bar bar card">
      <h1 class="unseen">{room.shared.value.settings.name}</h1>
      <Button label="Fit to the data" shortcut="F" icon={Focus} iconOnly onClick={room.viewpoint.fit} />
      {document.fullscreenEnabled && (
        <Button label="Full screen" icon={Maximize2} iconOnly onClick={toggleFullScreen} />
      )}
      <a
        class="button icon-only"
        href={room.linkTo()}
        target="_blank"
        rel="noreferrer"
        aria-label="Open in Ballroom"
        title="Open in Ballroom"
      >
        <ExternalLink size={16} aria-hidden="true" />
      </a>
    </div>
  );
}
