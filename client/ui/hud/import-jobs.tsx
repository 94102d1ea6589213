import type { VNode } from 'preact';
import type { Importer } from '../../state/importer.ts';
import { Button } from '../../widgets/button.tsx';

export function ImportJobs({ importer }: { importer: Importer }): VNode {
  return (
    <>
      {importer.jobs.value.map(({ layer, name, stage, share, cancel }) => {
        const doing = `${stage === 'uploading' ? 'Uploading' : 'Reading'} ${name}`;
        return (
          <div key={layer} class="job card row">
            <div class="grow">
              <p class="row">
                <span class="grow clip">{doing}</span>
                <span class="muted numeric">{Math.floor((share || 0) * 100)}%</span>
              </p>
              <progress aria-label={doing} value={share || 0} />
            </div>
            {cancel && <Button label="Cancel" kind="outline" onClick={cancel} />}
          </div>
        );
      })}
    </>
  );
}
