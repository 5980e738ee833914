import { fillText, type Bilingual, type Language } from '../language';
import { sum } from '../sum';
import type { ArchiveSummary, Assumption } from './archive';

const MAX_NAMED_FILES = 3;

const TEXTS = {
  zone: {
    en: 'The times in {files} name no zone, and are read as {zone}.',
    zh: '{files} 中的时间没有时区，已按 {zone} 读取。',
  },
  year: {
    en: 'The times in {files} name no year or zone, and are read as {year} in {zone}.',
    zh: '{files} 中的时间没有年份和时区，已按 {year} 年、{zone} 读取。',
  },
  ambiguous: {
    en: 'Rows with an ambiguous time in {files}: {count}. The clocks of {zone} went back and showed those times twice. Each is read as the earlier moment, so rows written after the change are placed too early.',
    zh: '{files} 中有 {count} 行的时间有歧义：{zone} 的时钟回拨，这些时间出现了两次。已一律按较早的时刻读取，因此回拨之后写入的行时间会偏早。',
  },
  untimed: {
    en: 'No times were found in {files}. The rows keep their order, after any that have times.',
    zh: '{files} 中没有找到时间。这些行保持原有顺序，排在有时间的行之后。',
  },
  more: { en: '{files} and {count} more', zh: '{files} 及另外 {count} 个文件' },
  rest: { en: 'The same goes for {count} more files.', zh: '另有 {count} 个文件也是如此。' },
} satisfies Record<string, Bilingual>;

function filesOf(group: Assumption[], language: Language): string {
  const files = group
    .slice(0, MAX_NAMED_FILES)
    .map(({ file }) => file)
    .join(', ');
  const count = group.length - MAX_NAMED_FILES;
  return count > 0 ? fillText(TEXTS.more[language], { files, count }) : files;
}

function describeAmbiguous(assumptions: Assumption[], language: Language): string[] {
  const group = assumptions.filter(({ ambiguous }) => ambiguous);
  // An import has one zone.
  const zone = group[0]?.zone;
  if (!zone) return [];
  const count = sum(group.map(({ ambiguous = 0 }) => ambiguous));
  return [fillText(TEXTS.ambiguous[language], { files: filesOf(group, language), zone, count })];
}

/** A sentence for each thing that was assumed, with the files that it holds for. */
export function describeAssumptions(
  { assumptions, assumptionCount }: Pick<ArchiveSummary, 'assumptions' | 'assumptionCount'>,
  language: Language,
): string[] {
  const groups = Map.groupBy(assumptions, ({ zone, year }) => `${zone} ${year}`);
  const sentences = [...groups.values()].map((group) => {
    const { zone = null, year = null } = group[0] ?? {};
    const files = filesOf(group, language);
    const text = TEXTS[zone === null ? 'untimed' : year === null ? 'zone' : 'year'];
    return fillText(text[language], { files, zone: zone ?? '', year: year ?? '' });
  });
  const count = assumptionCount - assumptions.length;
  const rest = count > 0 ? [fillText(TEXTS.rest[language], { count })] : [];
  return [...sentences, ...rest, ...describeAmbiguous(assumptions, language)];
}
