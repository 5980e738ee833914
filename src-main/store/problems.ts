import type { ImportProblem } from '@contract/telemetry/archive';
import { describeFailure, type Failure } from '@contract/failure';
import { fillText, type Bilingual, type TextParams } from '@contract/language';
import { LIMITS } from './limits';

/** Why a row was left out. */
const REJECTIONS = {
  'cell-count': {
    en: 'Rejected: the row does not have one cell for each column of the header.',
    zh: '已拒绝：该行的单元格数与表头的列数不符。',
  },
  'broken-quotes': {
    en: 'Rejected: a quoted cell is not closed properly.',
    zh: '已拒绝：带引号的单元格没有正确结束。',
  },
  'empty-cell': { en: 'Rejected: {column} is empty.', zh: '已拒绝：{column} 为空。' },
  'bad-time': {
    en: 'Rejected: {column} "{value}" is not a Unix time or a date and time.',
    zh: '已拒绝：{column}“{value}”不是 Unix 时间，也不是日期和时间。',
  },
  'ambiguous-date': {
    en: 'Rejected: {column} "{value}" may have its day or its month first. Set the date order (--date-order).',
    zh: '已拒绝：{column}“{value}”可能日在前，也可能月在前。请设置日期顺序（--date-order）。',
  },
  'impossible-time': {
    en: 'Rejected: its time is missing, or lies before 1970 or after 2255.',
    zh: '已拒绝：时间缺失，或早于 1970 年、晚于 2255 年。',
  },
  'cut-value': {
    en: 'Rejected: the file is cut off in the middle of the number "{value}".',
    zh: '已拒绝：文件在数字“{value}”的中间被截断。',
  },
  'unlabelled-case': {
    en: 'Rejected: the label of this fault is the name of its folder, such as cartservice_cpu, and no folder above it has such a name.',
    zh: '已拒绝：该故障的标签是其所在文件夹的名称（如 cartservice_cpu），但上级文件夹中没有这样的名称。',
  },
  'bad-number': {
    en: 'Rejected: {column} "{value}" is not a valid number.',
    zh: '已拒绝：{column}“{value}”不是有效的数字。',
  },
  'ambiguous-number': {
    en: 'Rejected: the separator in {column} "{value}" may mark decimals or thousands. Save numbers without thousands separators.',
    zh: '已拒绝：{column}“{value}”中的分隔符可能是小数点，也可能是千位分隔符。请去掉千位分隔符后保存。',
  },
  'lost-precision': {
    en: 'Rejected: {column} "{value}" has lost precision, probably in a spreadsheet. Use the original export.',
    zh: '已拒绝：{column}“{value}”已丢失精度，可能被电子表格舍入。请使用原始导出文件。',
  },
  'bad-metric-line': {
    en: 'Rejected: "{value}" is not a metric name with labels, a value and perhaps a time.',
    zh: '已拒绝：“{value}”不符合“指标名、标签、值、可选时间”的格式。',
  },
  'cut-sample': {
    en: 'Rejected: the last line has no line end, so its number may be cut off. If it is whole, add the line end.',
    zh: '已拒绝：最后一行没有换行符，其中的数字可能被截断。如果该行完整，请补上换行符。',
  },
  'untimed-repeat': {
    en: 'Rejected: a later line gives this series again, and neither has a time. Save each scrape in a file of its own.',
    zh: '已拒绝：后面的行再次给出该序列，且两行都没有时间。请将每次抓取分别保存为一个文件。',
  },
  'conflicting-value': {
    en: 'Rejected: another row gives this series a different value at the same time.',
    zh: '已拒绝：另一行在同一时间为该序列给出了不同的值。',
  },
  'bad-member': {
    en: 'Rejected: {path} is missing or not valid.',
    zh: '已拒绝：{path} 缺失或无效。',
  },
  'broken-json-line': {
    en: 'Rejected: the line is not valid JSON, or is cut short.',
    zh: '已拒绝：该行不是有效的 JSON，或不完整。',
  },
  'deep-json-line': {
    en: 'Rejected: the line is nested past the limit of {limit} levels.',
    zh: '已拒绝：该行的嵌套层数超过 {limit} 层的上限。',
  },
  'not-otlp': {
    en: 'Rejected: the line holds no OTLP spans, logs or metrics.',
    zh: '已拒绝：该行不含 OTLP 的 Span、日志或指标。',
  },
  'bad-otlp': {
    en: 'Rejected: {column} is missing or not as OTLP defines it.',
    zh: '已拒绝：{column} 缺失，或不符合 OTLP 的定义。',
  },
  'broken-protobuf': {
    en: 'Rejected: protobuf message {number} is damaged or cut short.',
    zh: '已拒绝：第 {number} 条 protobuf 消息已损坏或不完整。',
  },
  'bad-sample': {
    en: 'Rejected: the sample {sample} of {name} is not a Unix time and a number.',
    zh: '已拒绝：{name} 的样本 {sample} 不是 Unix 时间和数值。',
  },
  'too-many-buckets': {
    en: 'Rejected: the histogram has more than the limit of {limit} bucket bounds.',
    zh: '已拒绝：该直方图的桶边界数超过 {limit} 个的上限。',
  },
  'bad-fault': {
    en: 'Rejected: fault {number} has no valid {column}.',
    zh: '已拒绝：第 {number} 个故障的 {column} 无效。',
  },
} as const satisfies Record<string, Bilingual>;

/** What is worth knowing about rows and files that were kept, or were no data. */
const NOTICES = {
  'rounded-value': {
    en: 'Kept, but {column} "{value}" has lost precision, probably in a spreadsheet.',
    zh: '已保留，但 {column}“{value}”已丢失精度，可能被电子表格舍入。',
  },
  'bad-bytes': {
    en: 'Kept, with � in place of bytes that are not UTF-8.',
    zh: '已保留，其中不是 UTF-8 的字节以 � 代替。',
  },
  'guessed-encoding': {
    en: 'Not UTF-8, UTF-16 or GBK, so read as Windows-1252. If the text looks wrong, save it as UTF-8.',
    zh: '不是 UTF-8、UTF-16 或 GBK 编码，已按 Windows-1252 读取。如有乱码，请另存为 UTF-8。',
  },
  'odd-line': {
    en: 'Kept as plain text: the line is cut off, or not in the form of the others.',
    zh: '已按纯文本保留：该行被截断，或与其他行的格式不同。',
  },
  'file-time': {
    en: 'Samples without a time were given the time at which the file was last changed, {time} (samples: {count}).',
    zh: '没有时间的样本已使用文件的最后修改时间 {time}（共 {count} 个样本）。',
  },
  'titles-as-metrics': {
    en: 'Each column is read as a metric of its own: {titles}. If the titles are services or pods, click "Check columns…" and set Service or Pod to "The column titles". On the command line, give --map service=@titles or --map pod=@titles. Or export the panel with its labels as the legend, such as cpu{pod="cart-0"}.',
    zh: '每一列都被读作一个单独的指标：{titles}。如果列名是服务或 Pod，请点击“检查各列…”，把“服务”或“Pod”设为“各列的列名”；在命令行中则使用 --map service=@titles 或 --map pod=@titles。也可以用标签作为图例导出面板，如 cpu{pod="cart-0"}。',
  },
  'stray-time': {
    en: 'Kept, but {time} is far from the other rows and left out of the default range (rows on that day: {count}).',
    zh: '已保留，但 {time} 远离其他行，不计入默认时间范围（当天共 {count} 行）。',
  },
  'early-time': {
    en: 'Kept, but the time reads as {time}. It may be in the wrong unit (rows on that day: {count}).',
    zh: '已保留，但时间被读作 {time}，单位可能有误（当天共 {count} 行）。',
  },
  'no-line-end': {
    en: 'The file ends without a line end, so its last value may be cut off.',
    zh: '文件末尾没有换行，最后一个值可能被截断。',
  },
  'not-json': {
    en: 'Kept as plain text: the line is not valid JSON, and may be cut off.',
    zh: '已按纯文本保留：该行不是有效的 JSON，可能被截断。',
  },
  'unread-time': {
    en: 'Kept without its own time: "{value}" is no time, or its day and month are unclear (--date-order).',
    zh: '已保留，但未采用其时间：“{value}”不是时间，或无法区分日和月（--date-order）。',
  },
  'other-document': {
    en: 'Skipped: the JSON document that ends here is of another kind than the rest of the file.',
    zh: '已跳过：在此结束的 JSON 文档与文件中的其他文档不是同一类。',
  },
  'source-gap': { en: 'Incomplete: {en}', zh: '数据不完整：{zh}' },
  'answer-error': {
    en: 'Data may be missing, since the server reported an error: {message}',
    zh: '数据可能不完整，服务器报告了错误：{message}',
  },
  'answer-warning': { en: 'The source warns: {message}', zh: '数据源的警告：{message}' },
  'answer-partial': {
    en: 'Data may be missing: the server says that the query timed out or was not completed.',
    zh: '数据可能不完整：服务器称查询已超时或未完成。',
  },
  'failed-shards': {
    en: 'Data may be missing: the search failed on {count} of {total} shards.',
    zh: '数据可能不完整：搜索在 {total} 个分片中的 {count} 个上失败。',
  },
  'more-hits': {
    en: 'The file holds only {count} of the {total} hits that the search matched. Save the other pages too.',
    zh: '搜索共匹配 {total} 条，文件中只有 {count} 条。请同时保存其余各页。',
  },
  'span-without-start': {
    en: 'Kept, but spans that state no time are placed at the start of their trace (spans: {count}).',
    zh: '已保留，但没有时间的 Span 被放在其调用链的开头（共 {count} 个）。',
  },
  'span-without-duration': {
    en: 'Kept, but spans that state no duration are given 0 (spans: {count}).',
    zh: '已保留，但没有耗时的 Span 按 0 计（共 {count} 个）。',
  },
  'summary-table': {
    en: 'Skipped: a summary table, not the telemetry of a pod.',
    zh: '已跳过：这是汇总表，不是某个 Pod 的监控数据。',
  },
  'bad-manifest': {
    en: 'Skipped: the manifest is not valid.',
    zh: '已跳过：清单无效。',
  },
  'bad-notes': {
    en: 'Skipped: the notes file is not valid.',
    zh: '已跳过：笔记文件无效。',
  },
  'bad-note': {
    en: 'Skipped: one note is not valid. The others were read.',
    zh: '已跳过：一条笔记无效，其余笔记已读取。',
  },
  'listed-file-missing': {
    en: 'The manifest lists this file, but it is missing.',
    zh: '清单中列有此文件，但文件不存在。',
  },
  'listed-file-changed': {
    en: 'Changed since it was saved: its size or SHA-256 differs from the manifest.',
    zh: '保存后已被修改：大小或 SHA-256 与清单不符。',
  },
} as const satisfies Record<string, Bilingual>;

const OUTCOMES = {
  skipped: { en: 'Skipped: ', zh: '已跳过：' },
  stopped: { en: 'Read only in part: ', zh: '仅读取了一部分：' },
} satisfies Record<string, Bilingual>;

const TEXTS = { ...REJECTIONS, ...NOTICES };
export type ProblemCode = keyof typeof TEXTS;
export const PROBLEM_CODES = Object.keys(TEXTS) as ProblemCode[];
export const isRejection = (code: ProblemCode): boolean => code in REJECTIONS;

/** Counts every problem of an import, and keeps the first ones. */
export class Problems {
  private readonly listed: ImportProblem[] = [];
  count = 0;

  add(file: string, line: number | null, code: ProblemCode, params: TextParams = {}): void {
    if (this.count++ >= LIMITS.listedProblems) return;
    const { en, zh } = TEXTS[code];
    this.listed.push({
      file,
      line,
      message: { en: fillText(en, params), zh: fillText(zh, params) },
    });
  }

  /** Notes a file that could not be read, or not to its end, among others that could. */
  addFailure(file: string, failure: Failure, outcome: keyof typeof OUTCOMES): void {
    if (this.count++ >= LIMITS.listedProblems) return;
    const en = `${OUTCOMES[outcome].en}${describeFailure(failure, 'en')}`;
    const zh = `${OUTCOMES[outcome].zh}${describeFailure(failure, 'zh')}`;
    this.listed.push({ file, line: null, message: { en, zh } });
  }

  addAll(other: Problems): void {
    this.listed.push(...other.listed.slice(0, LIMITS.listedProblems - this.listed.length));
    this.count += other.count;
  }

  list(): ImportProblem[] {
    return this.listed.toSorted(
      (a, b) => a.file.localeCompare(b.file, 'en') || (a.line ?? 0) - (b.line ?? 0),
    );
  }
}
