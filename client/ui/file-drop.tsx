import { Upload } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import './file-drop.css';

export const FORMATS =
  'CSV, XLSX, Parquet, Arrow, PDB, CIF, SDF, MOL2, XYZ, GRO, POSCAR, LAMMPS, DCD, XTC, TRR, PLY, PCD, LAS, LAZ or NPY';

/** Opens the system's file chooser. Safari may collect an input that is not in the page while its chooser is open. */
export function chooseFiles(onFiles: (files: File[]) => void): void {
  document.querySelector('body > input[type=file]')?.remove();
  const input = Object.assign(document.createElement('input'), {
    type: 'file',
    multiple: true,
    hidden: true,
  });
  input.addEventListener('change', () => input.files?.length && onFiles([...input.files]));
  document.body.append(input);
  input.click();
}

/** Takes files dropped anywhere on the page, and shows `text` while they hover. */
export function FileDrop({ text, onFiles }: { text: string; onFiles?(files: File[]): void }): VNode | null {
  const [hovering, setHovering] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    // Entering a child comes before leaving its parent, so only a count tells when the page is left.
    let depth = 0;
    const on = (
      type: 'dragenter' | 'dragover' | 'dragleave' | 'drop',
      then: (files: File[]) => void,
    ): void => {
      const listener = (event: DragEvent): void => {
        if (!event.dataTransfer?.types.includes('Files')) return;
        event.preventDefault();
        then([...event.dataTransfer.files]);
        setHovering(depth > 0);
      };
      addEventListener(type, listener, { signal: listening.signal });
    };
    on('dragenter', () => depth++);
    on('dragover', () => (depth ||= 1));
    on('dragleave', () => depth--);
    on('drop', (files) => {
      depth = 0;
      if (files.length > 0) onFiles?.(files);
    });
    return () => listening.abort();
  }, [onFiles]);
  if (!hovering) return null;
  return (
    <div class="file-drop">
      <p class="card row">
        <Upload size={20} aria-hidden="true" />
        {text}
      </p>
    </div>
  );
}
