import {
  CircleHelp,
  FilePlus,
  Film,
  Focus,
  House,
  ImageDown,
  Menu as MenuIcon,
  Redo2,
  Undo2,
} from 'lucide-preact';
import type { VNode } from 'preact';
import { holdsServerKey } from '../../state/browser/access.ts';
import { chooseTheme, themeChoice } from '../../state/browser/theme.ts';
import type { Importer } from '../../state/importer.ts';
import type { OpenRoom } from '../../state/open-room.ts';
import { Button } from '../../widgets/button.tsx';
import { Dropdown } from '../../widgets/dropdown.tsx';
import { Segments } from '../../widgets/fields.tsx';
import { openDialog } from '../dialogs/open-dialog.ts';
import { chooseFiles } from '../file-drop.tsx';

const THEMES = [
  ['system', 'Auto'],
  ['light', 'Light'],
  ['dark', 'Dark'],
] as const;

export function Menu({ room, importer }: { room: OpenRoom; importer: Importer }): VNode {
  return (
    <Dropdown label="Menu" icon={MenuIcon} class="menu">
      {!room.file && holdsServerKey() && (
        <a class="button" href="./">
          <House size={16} aria-hidden="true" />
          All rooms
        </a>
      )}
      {room.canEdit.value && (
        <Button label="Add a file…" icon={FilePlus} onClick={() => chooseFiles(importer.addFiles)} />
      )}
      <Button label="Save a picture…" icon={ImageDown} onClick={() => openDialog('picture')} />
      <Button label="Save a movie…" icon={Film} onClick={() => openDialog('movie')} />
      <Button label="Fit to the data" icon={Focus} shortcut="F" onClick={room.viewpoint.fit} />
      <div class="history">
        <Button label="Undo" icon={Undo2} disabled={!room.canUndo.value} onClick={room.undo} />
        <Button label="Redo" icon={Redo2} disabled={!room.canRedo.value} onClick={room.redo} />
      </div>
      <Button label="Help" icon={CircleHelp} shortcut="?" onClick={() => openDialog('help')} />
      <Segments label="Appearance" value={themeChoice.value} options={THEMES} onChange={chooseTheme} />
    </Dropdown>
  );
}
