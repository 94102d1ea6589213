import type { VNode } from 'preact';
import { isTouchScreen } from '../../state/layout.ts';
import { Dialog } from '../../widgets/dialog.tsx';
import { closeDialog } from './open-dialog.ts';

type Line = [does: string, ...inputs: string[]];

const MOUSE: Line[] = [
  ['Orbit', 'Drag'],
  ['Move', 'Right-drag', 'Shift-drag'],
  ['Zoom to the cursor', 'Wheel'],
  ['Tilt', 'Alt-drag'],
  ['Pivot on a ball, or fit', 'Double-click'],
  ["See a ball's fields", 'Hover'],
];
const TOUCH: Line[] = [
  ['Orbit', 'One finger'],
  ['Move, zoom and tilt', 'Two fingers'],
  ['Pivot on a ball, or fit', 'Double tap'],
  ["See a ball's fields", 'Tap'],
  ['Point', 'Long press'],
];
const CAMERA_KEYS: Line[] = [
  ['Fit', 'F'],
  ['Move', 'W', 'A', 'S', 'D'],
  ['Tilt', 'Q', 'E'],
  ['Orbit, or look when flying', '←', '↑', '↓', '→'],
  ['Zoom', '+', '−'],
  ['Faster', 'Hold Shift'],
];
const TOOL_KEYS: Line[] = [
  ['Select, measure, note', 'V', 'M', 'N'],
  ['Search', '/'],
  ['Laser pointer', 'Hold L'],
  ['Act on the ball in the middle', 'Enter'],
  ['Saved views', '1–9', 'Page Up', 'Page Down'],
  ['Play, step', 'Space', ',', '.'],
  ['Undo, redo', 'Ctrl Z', 'Ctrl Shift Z'],
  ['Cancel, help', 'Esc', '?'],
];

export function HelpDialog(): VNode {
  const pointers = [['Mouse', MOUSE] as const, ['Touch', TOUCH] as const];
  if (isTouchScreen()) pointers.reverse();
  const command = /Mac|iPad/.test(navigator.userAgent) ? 'Cmd' : 'Ctrl';
  return (
    <Dialog title="Help" wide onClose={closeDialog}>
      <p class="muted">
        Everyone here has their own camera. Press an avatar to follow someone, and drag to look away.
      </p>
      <div class="help">
        {[...pointers, ['Camera keys', CAMERA_KEYS] as const, ['Tool keys', TOOL_KEYS] as const].map(
          ([title, lines]) => (
            <section key={title}>
              <h3>{title}</h3>
              <dl>
                {lines.map(([does, ...inputs]) => (
                  <div key={does} class="row">
                    <dt class="grow">{does}</dt>
                    <dd class="row">
                      {inputs.map((input) => (
                        <kbd key={input}>{input.replace('Ctrl', command)}</kbd>
                      ))}
                    </dd>
                  </div>
                ))}
              </dl>
            </section>
          ),
        )}
      </div>
    </Dialog>
  );
}
