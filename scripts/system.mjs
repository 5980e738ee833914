// sudo node scripts/system.mjs   installs the Debian packages that the app and its tests need
import { ALL_PACKAGES, ensureSystemPackages } from './lib/systemPackages.mjs';

ensureSystemPackages(ALL_PACKAGES);
