// The one rule for the level of a word or number, and the one for the level of a line.
import { TIME_WORDS } from './times';

/** Words that are a level wherever a line's header marks them as one. */
// prettier-ignore
const WORDS = {
  info: ['info', 'information', 'informational', 'notice', 'inf'],
  error: ['error', 'err', 'erro', 'eror', 'severe', 'dpanic'],
  warning: ['warning', 'warn', 'wrn'],
  debug: ['debug', 'dbug', 'debu', 'dbg'],
  trace: ['trace', 'trce', 'trac', 'trc', 'verbose', 'vrb', 'finest', 'finer', 'silly'],
  fatal: ['fatal', 'fata', 'ftl', 'critical', 'crit', 'panic', 'pani', 'emerg'],
};
type Level = keyof typeof WORDS;
/** A pattern of those words in small letters, the longest first. */
export const LEVEL_WORD = Object.values(WORDS)
  .flat()
  .sort((a, b) => b.length - a.length)
  .join('|');

/** Levels only where one is expected: everyday words, klog's letters, syslog's and pino's numbers. */
const STATED_ONLY: Record<Level, string[]> = {
  info: ['i', 'log', 'note', 'config', 'success', '5', '6', '30', '信息'],
  error: ['e', 'fail', '3', '50', '错误'],
  warning: ['w', '4', '40', '警告'],
  debug: ['d', 'fine', '7', '20', '调试'],
  trace: ['t', 'v', '10'],
  fatal: ['f', 'alert', 'emergency', '0', '1', '2', '60', '致命'],
};

/** The fields in which a structured line states its level, the most telling first. */
// prettier-ignore
export const LEVEL_FIELDS = [
  // Monolog and Python put numbers of their own beside these names.
  'level_name', 'levelname', 'levelName',
  'level', 'severity', 'log.level', 'loglevel', 'logLevel', 'log_level', 'LogLevel', 'Level',
  'Severity', 'LEVEL', 'lvl', '@l', '@level', 'severityText', 'severity_text', 'SeverityText',
  'record.level.name', 'detected_level', 'PRIORITY',
];

const LEVEL_OF_WORD = [WORDS, STATED_ONLY]
  .flatMap((table) => Object.entries(table))
  .flatMap(([level, words]) => words.map((word) => `'${word}': '${level}'`))
  .join(', ');
/** OpenTelemetry's `ERROR2`, slog's `INFO+2`, and `30.0` as pandas writes it. */
const GRADED_WORD = String.raw`^([a-z]{4,})[+-]?\d$|^(\d+)\.0$`;

/** SQL for the level that a word or number stands for, or NULL. Run it on distinct words. */
export const levelOfWordSql = (word: string): string =>
  String.raw`(MAP {${LEVEL_OF_WORD}})[regexp_replace(lower(trim(${word})), '${GRADED_WORD}', '\1\2')]`;

// The patterns for lines are anchored and capture nothing, so RE2 runs them as automata that stop
// where the header of a line ends.
const anyOf = (...patterns: string[]): string => `(?:${patterns.join('|')})`;
const BRACKETED_WORD = `(?i:${LEVEL_WORD}|alert|emergency|note)`;
/** Datadog's `status` is a level. An order's or a ticket's may be `critical`, and is none. */
export const STATUS_LEVEL = 'error|warning|warn|notice|info|debug';
/** The level word of an access record that failed. It gives `error` unless the message has a level. */
export const SERVER_ERROR_WORD = '5xx';
const CAPITALS = `(?:${LEVEL_WORD.toUpperCase()}|ALERT|EMERGENCY|FINE)`;

const STAMP_PART = anyOf(
  String.raw`[+-]?\d[\w:.,/+年月日-]+`,
  String.raw`(?:${TIME_WORDS.month}) +\d\d?`,
  TIME_WORDS.month,
  TIME_WORDS.weekday,
  TIME_WORDS.zone,
  '[AP]M',
);
const GAP = String.raw`[ \t|:,@-]`;
/** What may stand before a level: a time, a thread, a process, a logger's or a file's name. */
const HEADER = String.raw`^\s*(?:${anyOf(
  String.raw`\[?${STAMP_PART}\]?${GAP}+`,
  String.raw`\[[^\]\n]*\]${GAP}*`,
  String.raw`\w[\w$/-]*(?:\.[\w$]+)+(?::\d+)?${GAP}+`,
  String.raw`[\w.-]+ +[|-] +`,
  String.raw`[\w.-]+ [\w./-]+\[\d+\]: +`,
  // Airflow's source line, and PostgreSQL's user and database.
  String.raw`\{[\w.-]+:\d+\} +`,
  String.raw`[\w.\[\]-]+@[\w.\[\]-]+ +`,
  // A managed PostgreSQL's client before those, and the id of a Lambda's request.
  String.raw`[\w.-]+\(\d+\):[^\s:@]*@[^\s:]*:`,
  String.raw`[a-f][\da-f]{7}-[\da-f-]+\t`,
  '[DIWEF], ',
  '[|-] +',
)})*?`;
const PAIR = String.raw`[\w.@-]+=(?:"(?:[^"\\\n]|\\.)*"|[^\s"]*) +`;

/** In each, the last letters are the level. */
const MARKED_LEVEL = anyOf(
  String.raw`\[?${CAPITALS}(?:$|[\s:|,\[\]])`,
  String.raw`(?:\d )?[\[<(] *(?:\w*:)?${BRACKETED_WORD}\d? *[\]>)]`,
  String.raw`(?i:${LEVEL_WORD})(?:\t|:\s|:$| +\|)`,
  String.raw`[\w-]+\.${CAPITALS}: `,
  '(?:fail|LOG|CONFIG): ',
  // Celery's.
  `${CAPITALS}/`,
  String.raw`[IWEF]\d{4}(?:\d{4})? \d\d:\d\d`,
  String.raw`(?i:severity|level):\s*[A-Za-z]+\s*,`,
  String.raw`(?:${PAIR})*?(?i:level|lvl|severity|log_?level)="?[A-Za-z]+`,
  // Sidekiq's, and PostgreSQL's with pgBadger's prefix.
  String.raw`(?:pid|user)=\S* (?:\w+=\S* )*(?:${CAPITALS}|LOG): `,
);
const LAST_LETTERS = '([A-Za-z]+)[^A-Za-z]*$';

const REDIS = String.raw`^\d+:[MSCX] (?:\d\d \w+ [\d :.]+ )?`;
const SIGN_OF_ERROR = anyOf(
  'http2?: panic serving ',
  'Exception in thread "',
  // A server error in the access logs of Envoy, HAProxy and Gin, as in those of web servers.
  String.raw`"[A-Z]+ \S+ HTTP/[\d.]+" 5\d\d `,
  String.raw`\S+:\d+ \[\S+\] \S+ \S+ (?:[+-]?\d+/){4}[+-]?\d+ 5\d\d `,
  String.raw`\[GIN\] (?:[\d/]+ - [\d:]+ \| +)?5\d\d +\|`,
);
/** Lines that show their level without naming it. Each `HEADER` is slow to compile. */
const SIGNS: [pattern: string, level: Level][] = [
  [`${HEADER}${SIGN_OF_ERROR}`, 'error'],
  [`${HEADER}fatal error: `, 'fatal'],
  [`${REDIS}# `, 'warning'],
  [String.raw`${REDIS}\* `, 'info'],
  [`${REDIS}[.-] `, 'debug'],
];
const SYSLOG_PRIORITY = String.raw`^<(\d{1,3})>`;

// A logger's name without a dot looks like any word, so `app ERROR boom` has a level only where
// its file or its time stamp shows that it comes from a logger. Both RE2 and JavaScript read these.
// Everyday words such as `ALERT` are left out: a monitor's `SERVICE ALERT: …;OK` is not fatal.
const NAMED_LEVEL = String.raw`[A-Za-z_][\w-]*(?:: *| +)(?:\d+ +)?\[?(${LEVEL_WORD.toUpperCase()})(?:$|[\s:\]])`;
const SENTENCE_STARTS =
  'a|an|the|no|not|any|one|this|that|last|first|on|in|at|for|with|if|got|saw|found|received|level|state|status|stack';
/** In any case. */
const NO_NAME = `(?:${SENTENCE_STARTS}|${LEVEL_WORD})[ :]`;
const LIKE_PROSE = anyOf(
  '[A-Z][a-z]+(?:ed|ing) ',
  String.raw`\S+ \S+ (?:from|in|on|at|to|for|of|is|was|has|while|when|detected|occurred|count|rate)\b`,
);
/** With no other lines to go by, `Total ERROR count` and `lint: 0 ERROR` are sentences too. */
const LIKE_PROSE_ALONE = anyOf(
  `(?i:${NO_NAME})`,
  LIKE_PROSE,
  '[A-Z][a-z]+ [A-Z]+ ',
  String.raw`\S+ \d+ `,
);
/** Python's and Log4j's, which are seldom written without a level. */
const LOGGER_STAMP = String.raw`^\[?\d{4}-\d\d-\d\d \d\d:\d\d:\d\d,\d{3}\]?:? +`;
const NAMED_LEVEL_AT_START = new RegExp(`^${NAMED_LEVEL}`);
const NO_NAME_AT_START = new RegExp(`^${NO_NAME}`, 'i');
const PROSE_AT_START = new RegExp(`^${LIKE_PROSE}`);

/** The level of a line without its stamp, from a writer that puts a logger's name first. */
export const levelAfterName = (text: string): string | undefined =>
  NO_NAME_AT_START.test(text) ? undefined : NAMED_LEVEL_AT_START.exec(text)?.[1];

/** Whether such a line speaks for its writer being one of those. */
export const showsNameAndLevel = (text: string): boolean =>
  levelAfterName(text) !== undefined && !PROSE_AT_START.test(text);

const wordInTextSql = (text: string): string => `coalesce(
  nullif(regexp_extract(regexp_extract(${text}, '${HEADER}${MARKED_LEVEL}'), '${LAST_LETTERS}', 1), ''),
  CASE
    WHEN regexp_matches(${text}, '^${anyOf(...SIGNS.map(([sign]) => sign), LOGGER_STAMP + NAMED_LEVEL)}') THEN CASE
      ${SIGNS.map(([sign, level]) => `WHEN regexp_matches(${text}, '${sign}') THEN '${level}'`).join(' ')}
      WHEN NOT regexp_matches(${text}, '${LOGGER_STAMP}${LIKE_PROSE_ALONE}')
        THEN regexp_extract(${text}, '${LOGGER_STAMP}${NAMED_LEVEL}', 1)
    END
    WHEN starts_with(${text}, '<')
      THEN (try_cast(regexp_extract(${text}, '${SYSLOG_PRIORITY}', 1) AS INTEGER) % 8)::VARCHAR
  END
)`;

const JSON_START = String.raw`^\s*(?:${STAMP_PART}\s+)*\{\s*"`;
const LEVEL_PATHS = LEVEL_FIELDS.flatMap((field) =>
  field.includes('.') ? [`$."${field}"`, `$.${field}`] : [`$."${field}"`],
);
const LEVEL_KEY = `(?i:${LEVEL_FIELDS.filter((field) => field !== 'PRIORITY').join('|')})`;
/**
 * At any depth, also in JSON that is held in a string or cut off. Only a word counts, since a
 * nested number is as likely to be a player's level.
 */
const NESTED_LEVEL = anyOf(
  String.raw`[{,]\s*"${LEVEL_KEY}"\s*:\s*"${BRACKETED_WORD}"`,
  String.raw`"\{(?:(?:[^"\\]|\\.)*?,)??\s*\\"${LEVEL_KEY}\\"\s*:\s*\\"${BRACKETED_WORD}\\"`,
);
const WRAPPED_LINE_PATHS = ['$.log', '$.message', '$.msg'];

function wordInJsonSql(json: string): string {
  const first = (paths: string[]): string =>
    `list_any_value(json_extract_string(CASE WHEN json_valid(${json}) THEN ${json} END, ['${paths.join("', '")}']))`;
  return `coalesce(
    ${first(LEVEL_PATHS)},
    nullif(regexp_extract(regexp_extract(${json}, '${NESTED_LEVEL}'), '${LAST_LETTERS}', 1), ''),
    list_transform([${first(WRAPPED_LINE_PATHS)}], lambda wrapped: ${wordInTextSql('wrapped')})[1]
  )`;
}

/** SQL for the word with which a line without colour codes names its level, or NULL. */
export const levelWordInLineSql = (text: string): string => `CASE
  WHEN regexp_matches(${text}, '${JSON_START}')
    THEN ${wordInJsonSql(`substr(${text}, instr(${text}, '{'))`)}
  ELSE ${wordInTextSql(text)}
END`;
