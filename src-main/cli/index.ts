import { keepCompiledCode } from '../storage/compiledCode';
import { findHome } from '../storage/home';

const home = findHome();
keepCompiledCode(home);
void import('./program').then(({ runProgram }) => runProgram(home, process.argv.slice(2)));
