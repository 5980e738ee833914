import type { Bilingual } from '../language';

export const archiveFailures = {
  'archive-unknown': {
    en: 'That archive is no longer in the library.',
    zh: '该归档已不在归档库中。',
  },
  'archive-no-data': {
    en: 'No logs, traces, metrics or ground truth were found in {file}.',
    zh: '在 {file} 中没有找到日志、调用链、指标或故障标签。',
  },
  'archive-unknown-file': {
    en: '{file} is in no known format. It starts: {start}. These open: {formats}.',
    zh: '{file} 不是已知的格式。其开头为：{start}。可以打开的格式有：{formats}。',
  },
  'archive-unclear-columns': {
    en: '{file} is a table with the columns {columns}. {en} Map its columns in the window, or with --signal, --map ROLE=COLUMN and --duration-unit.',
    zh: '{file} 是一张表格，包含以下列：{columns}。{zh}请在窗口中指定各列的含义，或使用 --signal、--map ROLE=COLUMN 和 --duration-unit。',
  },
  'archive-unmapped': {
    en: 'The column flags fit no table in {file}. They are for CSV, TSV and Parquet files in no known layout that have every column named.',
    zh: '列参数不适用于 {file} 中的任何表格。这些参数用于布局未知、且包含所指各列的 CSV、TSV 和 Parquet 文件。',
  },
  'archive-bad-parquet': {
    en: '{file} is not a whole Parquet file: {reason}',
    zh: '{file} 不是完整的 Parquet 文件：{reason}',
  },
  'archive-list-too-large': {
    en: '{file} is a list of labels or calls over the limit of {limit} MiB.',
    zh: '{file} 是标签或调用关系的列表，超过 {limit} MiB 的上限。',
  },
  'archive-nothing-read': {
    en: 'No row could be read. {place}: {en}',
    zh: '没有可以读取的行。{place}：{zh}',
  },
  'archive-rows-lost': {
    en: 'The import lost count of the {signal}: {read} read, but {kept} kept, {duplicates} duplicates and {rejected} rejected. Please report this.',
    zh: '导入的 {signal} 行数不符：读取 {read} 行，但保留 {kept} 行、重复 {duplicates} 行、拒绝 {rejected} 行。请报告此问题。',
  },
  'archive-too-many-series': {
    en: 'The metrics hold more than the limit of {limit} series. Open fewer of them at once.',
    zh: '指标序列数超过 {limit} 个的上限。请减少一次打开的数量。',
  },
  'archive-source-missing': {
    en: 'The archive has to be imported again, but {path} was moved or deleted. Open it from its new place.',
    zh: '该归档需要重新导入，但 {path} 已被移动或删除。请从新位置打开。',
  },
  'archive-source-changed': {
    en: '{path} has changed since it was first read. Open the file again.',
    zh: '{path} 在首次读取后已被修改。请重新打开该文件。',
  },
  'archive-store-damaged': {
    en: 'The cached copy of this archive was damaged. Try again to rebuild it from its files.',
    zh: '该归档的缓存已损坏。请重试，将从原始文件重建。',
  },
  'too-much-data': {
    en: 'That needs more memory than the app allows itself. Try it on a shorter time range or on fewer files.',
    zh: '该操作所需的内存超过了应用的上限。请缩短时间范围或减少文件后重试。',
  },
  'archive-needs-space': {
    en: 'The import needs about {needed} MB of free disk space in {path}, which has {free} MB.',
    zh: '导入需要 {path} 有约 {needed} MB 可用空间，目前只有 {free} MB。',
  },
  'archive-too-large': {
    en: '{file} unpacks to more than the limit of {limit} GiB.',
    zh: '{file} 解压后超过 {limit} GiB 的上限。',
  },
  'archive-too-many-files': {
    en: '{file} holds more than the limit of {limit} files.',
    zh: '{file} 中的文件数超过 {limit} 个的上限。',
  },
  'archive-too-deep': {
    en: '{file} is packed more than {limit} layers deep. Unpack it and open the folder.',
    zh: '{file} 的压缩嵌套超过 {limit} 层的上限。请先解压，再打开文件夹。',
  },
  'archive-cut-short': {
    en: '{file} is cut short: the end of its {kind} data is missing. Copy or download it again.',
    zh: '{file} 不完整，缺少 {kind} 数据的结尾。请重新复制或下载。',
  },
  'archive-file-shrank': {
    en: '{file} became shorter while it was being read. Open it again, or open a copy of it.',
    zh: '{file} 在读取过程中变短了。请重新打开，或打开它的副本。',
  },
  'archive-line-too-long': {
    en: 'Line {line} of {file} is longer than the limit of {limit} MiB.',
    zh: '{file} 第 {line} 行超过 {limit} MiB 的上限。',
  },
  'archive-message-too-long': {
    en: '{file} is damaged, or has a protobuf message over the limit of {limit} MiB.',
    zh: '{file} 已损坏，或其中的 protobuf 消息超过 {limit} MiB 的上限。',
  },
  'archive-bad-protobuf': {
    en: '{file} stops being OTLP protobuf part of the way through (resources read: {count}).',
    zh: '{file} 中途起不再是 OTLP protobuf 数据（已读取 {count} 个资源）。',
  },
  'archive-mixed-encoding': {
    en: '{file} starts as {encoding} text but does not go on that way. Save it as UTF-8.',
    zh: '{file} 开头是 {encoding} 编码，但后续内容不是。请另存为 UTF-8。',
  },
  'archive-empty-file': { en: '{file} is empty.', zh: '{file} 是空文件。' },
  'archive-workbook': {
    en: '{file} is a spreadsheet workbook. Save the sheet as CSV and open that.',
    zh: '{file} 是电子表格工作簿。请将工作表另存为 CSV 后再打开。',
  },
  'archive-other-packing': {
    en: '{file} is packed as {kind}. Unpack it and open the folder.',
    zh: '{file} 是 {kind} 格式。请先解压，再打开文件夹。',
  },
  'archive-ambiguous-date': {
    en: '{file} has dates such as "{value}", whose day and month could be either way round. Set the date order (--date-order).',
    zh: '{file} 中的日期（如“{value}”）无法区分日和月。请设置日期顺序（--date-order）。',
  },
  'archive-repeated-column': {
    en: '{file} has more than one column named {column}.',
    zh: '{file} 中有多个 {column} 列。',
  },
  'archive-bad-json': {
    en: '{file} is not valid JSON: {reason}',
    zh: '{file} 不是有效的 JSON：{reason}',
  },
  'archive-error-answer': {
    en: '{file} holds no data but an error that the server sent: {message}',
    zh: '{file} 中没有数据，只有服务器返回的错误：{message}',
  },
  'archive-empty-answer': {
    en: '{file} is the answer to a query, but holds no traces, series or log rows. Check the query and its time range.',
    zh: '{file} 是查询结果，但其中没有调用链、指标序列或日志。请检查查询条件和时间范围。',
  },
  'archive-zipkin-v1': {
    en: '{file} holds spans in the format of Zipkin v1. Save them from /api/v2 or from the Zipkin UI.',
    zh: '{file} 中的 Span 是 Zipkin v1 格式。请通过 /api/v2 或 Zipkin 界面重新保存。',
  },
  'rows-incomplete': {
    en: '{file} does not hold as many rows as were written. It may have been cut short.',
    zh: '{file} 的行数与写入时不符，文件可能被截断。',
  },
  'archive-uneven-lists': {
    en: '{file} needs the lists {columns}, all of one length.',
    zh: '{file} 需要以下等长的列表：{columns}。',
  },
  'series-in-folders': {
    en: 'Several files are named {name}. Ask for one of: {names}',
    zh: '有多个文件名为 {name}。请指定其中之一：{names}',
  },
  'metric-unknown': {
    en: 'No metric is named {name}. The closest names: {names}',
    zh: '没有名为 {name} 的指标。最接近的名称：{names}',
  },
  'series-not-chosen': {
    en: 'No series of {name} fits. The pods that have it: {known}',
    zh: '{name} 没有符合条件的序列。有该指标的 Pod：{known}',
  },
  'metric-label-unknown': {
    en: '{name} has no label {label}. Its labels: {known}',
    zh: '{name} 没有标签 {label}。现有标签：{known}',
  },
  'metric-without-buckets': {
    en: 'A percentile needs all the buckets of a histogram, and these series of {name} are not that. Choose a metric that ends in _bucket, with no filter on le.',
    zh: '计算分位数需要直方图的全部分桶，而 {name} 的这些序列不是。请选择以 _bucket 结尾的指标，且不要筛选 le。',
  },
  'series-not-addable': {
    en: 'These series cannot be added up, since they are buckets or quantiles. Ask for --agg p95, or pick one with --label NAME=VALUE: {series}',
    zh: '这些序列是分桶或分位数，不能相加。请用 --agg p95，或用 --label NAME=VALUE 选择其一：{series}',
  },
  'zip-cut-short': {
    en: '{file} is cut short: the end of the zip is missing. Download it again.',
    zh: '{file} 不完整，缺少压缩包的结尾。请重新下载。',
  },
  'zip-damaged': { en: '{file} is damaged: {reason}', zh: '{file} 已损坏：{reason}' },
  'zip-bad-checksum': {
    en: '{file} is damaged: its size or CRC checksum does not match. Download it again.',
    zh: '{file} 已损坏：大小或 CRC 校验和不符。请重新下载。',
  },
  'zip-is-text': {
    en: '{file} is not a zip but text, perhaps an error that the server sent: {start}',
    zh: '{file} 不是压缩包而是文本，可能是服务器返回的错误：{start}',
  },
  'zip-encrypted': {
    en: '{file} is encrypted. Unpack it with its password and open the folder.',
    zh: '{file} 已加密。请用密码解压后打开文件夹。',
  },
  'zip-compression': {
    en: '{file} uses compression method {method}, which cannot be read. Unpack it and open the folder.',
    zh: '{file} 使用了无法读取的压缩方式 {method}。请先解压，再打开文件夹。',
  },
  'zip-bomb': {
    en: '{file} unpacks to over {limit} times its size, like a zip bomb. If you trust it, unpack it and open the folder.',
    zh: '{file} 解压后超过原大小的 {limit} 倍，疑似压缩炸弹。如确认可信，请先解压，再打开文件夹。',
  },
  'sql-failed': {
    en: 'The query failed. {reason}',
    zh: '查询失败。{reason}',
  },
  'sql-not-select': {
    en: 'Give exactly one SELECT statement. Queries can only read.',
    zh: '请只给出一条 SELECT 语句。查询只能读取数据。',
  },
  'sql-function-refused': {
    en: 'Queries cannot call {name}. The table functions that they can call are {allowed}.',
    zh: '查询不能调用 {name}。可以调用的表函数有 {allowed}。',
  },
  'sql-no-access': {
    en: 'Queries cannot reach files or the network. Read from logs, spans, metrics or rates.',
    zh: '查询不能访问文件或网络。请从 logs、spans、metrics 或 rates 中读取。',
  },
  'parquet-no-rows': {
    en: 'That signal has no rows there, so no file was written.',
    zh: '该信号在所选范围内没有数据，因此未写入文件。',
  },
} as const satisfies Record<string, Bilingual>;
