const MARK = '[secret]';

const ENTITIES: Record<string, string> = {
  '&': 'amp',
  '<': 'lt',
  '>': 'gt',
  '"': 'quot',
  "'": 'apos',
};

/** A character as it is, or escaped for a URL, JSON or HTML, once or more. */
function spellings(character: string): string {
  if (/[a-z\d]/i.test(character)) return character;
  const point = character.codePointAt(0) ?? 0;
  const bytes = Buffer.from(character).toString('hex');
  const units = Buffer.from(character, 'utf16le').swap16().toString('hex');
  const forms = [
    `\\\\{0,7}${units.replace(/..../g, '\\u$&')}`,
    bytes.replace(/../g, '%(?:25)*$&'),
    units.replace(/..../g, '\\\\{1,4}u$&'),
    `&#(?:0*${point}|x0*${point.toString(16)});`,
  ];
  if (ENTITIES[character]) forms.push(`&${ENTITIES[character]};`);
  if (character === ' ') forms.push('\\+');
  return `(?:${forms.join('|')})`;
}

/** Inside a longer text, a value has one of three alignments, and shares its end characters. */
function base64Forms(secret: string): string[] {
  const bytes = Buffer.from(secret);
  return [0, 1, 2].flatMap((offset) => {
    const padded = Buffer.concat([Buffer.alloc(offset), bytes]);
    const [from, to] = [Math.ceil((offset * 4) / 3), Math.floor((padded.length * 4) / 3)];
    return (['base64', 'base64url'] as const).map((kind) => padded.toString(kind).slice(from, to));
  });
}

/** A shorter encoded form would match ordinary words. */
const MIN_ENCODED_LENGTH = 6;
/** Matched piece by piece, a long token is also found where a server has cut it short. */
const PIECE = /.{1,24}(?:.{1,23}$)?/gsu;

/** The text without the secrets, in any of the encodings in which servers quote a request. */
export function redact(text: string, secrets: Iterable<string>): string {
  const forms = [...secrets].flatMap((secret) => [
    secret,
    ...[...base64Forms(secret), Buffer.from(secret).toString('hex')].filter(
      (form) => form.length >= MIN_ENCODED_LENGTH,
    ),
  ]);
  const pieces = new Set(forms.flatMap((form) => form.match(PIECE) ?? []));
  const hidden = new Uint8Array(text.length);
  for (const piece of pieces) {
    const pattern = new RegExp(Array.from(piece, spellings).join(''), 'gi');
    for (const { index, 0: found } of text.matchAll(pattern)) {
      hidden.fill(1, index, index + found.length);
    }
  }
  return text.replace(/[^]/g, (unit, at: number) =>
    !hidden[at] ? unit : hidden[at - 1] ? '' : MARK,
  );
}

/** The user and password in an address, with their `@`. */
export const URL_CREDENTIALS = /(?<=:\/\/)[^\s/]*@/g;
