import { keepCompiledCode } from '../../storage/compiledCode';
import { findHome } from '../../storage/home';

keepCompiledCode(findHome());
void import('./archiveWorker');
