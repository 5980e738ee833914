/** Every seed is a 32-bit whole number. */
export const MAX_SEED = 2 ** 32 - 1;
