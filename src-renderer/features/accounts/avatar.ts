const SIDE = 128;

/** The middle square of a picture, small enough to keep in a profile. Rejects if it is no picture. */
export async function toAvatar(file: File): Promise<string> {
  const picture = await createImageBitmap(file);
  const crop = Math.min(picture.width, picture.height);
  const canvas = Object.assign(document.createElement('canvas'), { width: SIDE, height: SIDE });
  const [left, top] = [(picture.width - crop) / 2, (picture.height - crop) / 2];
  canvas.getContext('2d')?.drawImage(picture, left, top, crop, crop, 0, 0, SIDE, SIDE);
  return canvas.toDataURL('image/webp', 0.85);
}
