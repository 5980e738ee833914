/** Blueprint's spinner, and the line over a search that is under way. */
const ANIMATIONS = ['pt-spinner-animation', 'log-searching'];
const STEP_MILLIS = 200;

/**
 * Turns every spinner by one timer. While an animation runs, Chromium prepares sixty frames a
 * second even if few of them differ, and without a GPU that slows the work that is waited for.
 */
export function stepSpinners(): void {
  let timer: number | undefined;

  function step(): void {
    const spinners = document
      .getAnimations()
      .filter((one) => one instanceof CSSAnimation && ANIMATIONS.includes(one.animationName));
    for (const spinner of spinners) {
      spinner.pause();
      spinner.currentTime = performance.now();
    }
    timer = spinners.length > 0 ? window.setTimeout(step, STEP_MILLIS) : undefined;
  }

  addEventListener('animationstart', () => timer ?? step());
}
