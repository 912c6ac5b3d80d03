/** Decoded photographs, kept for the spreads around the one on the screen. */

const SIZES = ["full", "screen", "small"];
const loading = new Map();
const loaded = new Map();

/** Resolves to false if the picture cannot be had. The next call then tries again. */
export function load(spread, size) {
  const url = spread.images[size];
  if (!loading.has(url)) loading.set(url, decode(url));
  return loading.get(url);
}

async function decode(url) {
  try {
    const bitmap = await createImageBitmap(await (await fetch(url)).blob());
    if (loading.has(url)) loaded.set(url, bitmap);
    else bitmap.close();
    return true;
  } catch {
    loading.delete(url);
    return false;
  }
}

export const has = (spread, size) => loaded.has(spread.images[size]);

/** The sharpest that has arrived. The full size is slow to draw, so it is given only on request. */
export function best(spread, full = false) {
  return SIZES.slice(full ? 0 : 1)
    .map((size) => loaded.get(spread.images[size]))
    .find(Boolean);
}

export function keepOnly(current, others) {
  const wanted = new Set([current.images.full]);
  for (const { images } of [current, ...others]) wanted.add(images.small).add(images.screen);
  for (const url of loading.keys()) {
    if (wanted.has(url)) continue;
    loaded.get(url)?.close();
    loaded.delete(url);
    loading.delete(url);
  }
}
