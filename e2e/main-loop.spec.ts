import { test } from './support/app';
import { HAS_DPKG, runMainLoop } from './support/mainLoop';

test('the main loop: inject a fault, watch it, save the window, restart, and review it offline', async ({
  launch,
  scratch,
}) => {
  test.skip(HAS_DPKG, 'Here packaged.spec runs the same loop, in the packaged app');
  await runMainLoop(launch, scratch);
});
