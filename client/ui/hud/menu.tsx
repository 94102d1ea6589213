import { CircleHelp, FilePlus, Focus, House, ImageDown, Menu as MenuIcon, Redo2, Undo2 } from 'lucide-preact';
import type { VNode } from 'preact';
import type { Importer } from '../../state/importer.ts';
import type { OpenRoom } from '../../state/open-room.ts';
import { chooseTheme, themeChoice } from '../../state/theme.ts';
import { Button, type ButtonProps } from '../../widgets/button.tsx';
import { Segments } from '../../widgets/fields.tsx';
import { openDialog } from '../dialogs/open-dialog.ts';
import { chooseFiles } from '../file-drop.tsx';

const MENU = 'room-menu';
const THEMES = [
  ['system', 'Auto'],
  ['light', 'Light'],
  ['dark', 'Dark'],
] as const;

function Item(props: ButtonProps): VNode {
  return <Button popovertarget={MENU} popovertargetaction="hide" {...props} />;
}

export function Menu({ room, importer }: { room: OpenRoom; importer: Importer }): VNode {
  return (
    <>
      <Button label="Menu" icon={MenuIcon} iconOnly popovertarget={MENU} />
      <div id={MENU} class="menu card" popover="auto">
        <a class="button" href="./">
          <House size={16} aria-hidden="true" />
          All rooms
        </a>
        {room.canEdit.value && (
          <Item label="Add a file…" icon={FilePlus} onClick={() => chooseFiles(importer.addFiles)} />
        )}
        <Item label="Save a picture…" icon={ImageDown} onClick={() => openDialog('picture')} />
        <Item label="Fit to the data" icon={Focus} shortcut="F" onClick={room.viewpoint.fit} />
        <div class="history">
          <Button label="Undo" icon={Undo2} disabled={!room.canUndo.value} onClick={room.undo} />
          <Button label="Redo" icon={Redo2} disabled={!room.canRedo.value} onClick={room.redo} />
        </div>
        <Item label="Help" icon={CircleHelp} shortcut="?" onClick={() => openDialog('help')} />
        <Segments label="Appearance" value={themeChoice.value} options={THEMES} onChange={chooseTheme} />
      </div>
    </>
  );
}
