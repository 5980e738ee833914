import { levelAfterName } from '../../store/levels';
import type { RowSink } from '../../store/rowSink';
import type { SourceFile } from '../files';
import type { Format } from '../format';
import { forEachLine } from '../text/lines';
import { isBlank } from '../text/headLines';
import { idsAdderFor, type AddIds } from './idsInText';
import { Records } from './records';
import { textLayoutOf, type TextKind, type TextLayout } from './textLayout';
import { hasFullStamp, parseTextLine } from './textLine';

const NAMES: Record<TextKind, string> = {
  stamped: 'text-logs',
  klog: 'klog',
  syslog: 'syslog',
  access: 'access-logs',
  logfmt: 'logfmt',
  kubectl: 'kubectl-logs',
  compose: 'compose-logs',
  plain: 'untimed-text',
};

const LIKE_A_STAMP =
  /^\[?(\d{1,4}[-/.]\d\d?[-/.]\d{2,4}[T ]\d\d?:[\d:]{2,5}|\d{6,8}-\d\d?:[\d:]{3,5})/;

async function readText(
  layout: TextLayout,
  addIds: AddIds,
  into: RowSink,
  file: SourceFile,
): Promise<void> {
  const records = new Records(into, addIds);
  try {
    await forEachLine(file, into, (whole, number) => {
      if (isBlank(whole)) return;
      const prefixed = layout.cutPrefix(whole);
      const line = prefixed?.rest ?? whole;
      const { kind, row } = parseTextLine(line, layout.style);
      if (prefixed) {
        const { attributes, pod, service = row.service } = prefixed.source;
        Object.assign(row, { pod, service, attributes: { ...row.attributes, ...attributes } });
      }
      const badStamp = kind === 'plain' ? LIKE_A_STAMP.exec(line)?.[1] : undefined;
      if (badStamp) into.report({ code: 'unread-time', line: number, params: { value: badStamp } });

      const source = prefixed?.name ?? '';
      if (kind === 'stamped' && layout.namingLoggers.has(source)) {
        row.level ??= levelAfterName(row.body ?? '');
      }
      if (!layout.joinsLines) into.log(addIds(row), number);
      else if (kind === 'plain' && !badStamp) records.continue(row, line, number, source);
      else if (!prefixed || hasFullStamp({ kind, row })) records.start(row, number, source);
      else records.single(row, number, source);
    });
  } finally {
    records.finish();
  }
}

/** One reader serves them all, since it takes each line for what it is. */
export const TEXT_LOGS: Format[] = Object.entries(NAMES).map(([kind, name]) => ({
  name,
  isGeneric: true,
  recognise(head) {
    const layout = textLayoutOf(head);
    if (layout?.kind !== kind) return null;
    const addIds = idsAdderFor(head.text);
    return {
      confidence: layout.confidence,
      signal: 'logs',
      read: (into, file) => readText(layout, addIds, into, file),
    };
  },
}));
