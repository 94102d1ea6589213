// Puts the live room in place of an output's picture, or else the copy that the output carries.

/** Only Jupyter's own page has its address, and only a user who is logged in there gets the link. */
async function liveAddress(handle) {
  const config = document.getElementById('jupyter-config-data');
  if (!config || !handle) return undefined;
  const response = await fetch(`${JSON.parse(config.textContent).baseUrl}ballroom/${handle}/link`);
  return response.ok ? (await response.json()).link : undefined;
}

async function bringToLife(output) {
  const { ballroom: handle, height, copy } = output.dataset;
  output.removeAttribute('data-ballroom');
  const address = await liveAddress(handle).catch(() => undefined);
  if (!address && !copy) return;
  const frame = Object.assign(document.createElement('iframe'), { title: 'Ballroom', allow: 'fullscreen' });
  frame.style.cssText = `display: block; width: 100%; height: ${height}px; border: 0`;
  if (address) frame.src = address;
  else Object.assign(frame, { sandbox: 'allow-scripts allow-downloads', srcdoc: copy });
  output.replaceChildren(frame);
}

for (const output of document.querySelectorAll('[data-ballroom]')) bringToLife(output);
