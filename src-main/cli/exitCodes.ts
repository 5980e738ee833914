/** Of the commands that run faults. */
export const EXIT = { completed: 0, failed: 1, stoppedByProbe: 3 };
