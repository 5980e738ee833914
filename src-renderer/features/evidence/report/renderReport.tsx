import type { Millis } from '@contract/time';
import { renderToStaticMarkup } from 'react-dom/server';
import { formatOffset } from '../../../ui/formatting';
import themeCss from '../../../ui/theme.css?inline';
import chartsCss from '../charts.css?inline';
import evidenceCss from '../evidence.css?inline';
import { Sections } from '../Sections';
import type { View } from '../view';
import reportCss from './report.css?inline';

const FORMAT_VERSION = 1;
/** React escapes every text. Even so, the file may run nothing and fetch nothing. */
const POLICY = "default-src 'none'; style-src 'unsafe-inline'";

interface About {
  source: string;
  simulated: boolean;
  savedAt: Millis;
}

/** The page as one HTML file that needs no script and no network. */
export function renderReport(view: View, { source, simulated, savedAt }: About): string {
  const { evidence, t, format } = view;
  const { during } = evidence.ranges;
  const zoned = (text: string, at: Millis): string => `${text} ${formatOffset(format.zone, at)}`;
  const title = t(simulated ? 'report.simulatedTitle' : 'report.title');
  const window = zoned(format.range(during), during.start);
  const html = renderToStaticMarkup(
    <html lang={format.language === 'zh' ? 'zh-CN' : 'en'}>
      <head>
        <meta charSet="utf-8" />
        <meta httpEquiv="Content-Security-Policy" content={POLICY} />
        <meta name="arena-report-version" content={`${FORMAT_VERSION}`} />
        <title>{`${title} · ${window}`}</title>
        <style>{[themeCss, evidenceCss, chartsCss, reportCss].join('\n')}</style>
      </head>
      <body>
        <header>
          <h1>{title}</h1>
          <p>
            {source} · {window}
          </p>
          {simulated && <p className="caveats">{t('report.simulated')}</p>}
        </header>
        <main>
          <Sections view={{ ...view, onChoose: null }} />
        </main>
        <footer className="muted">
          {t('report.saved', { time: zoned(format.time(savedAt), savedAt) })}
        </footer>
      </body>
    </html>,
  );
  return `<!doctype html>\n${html}\n`;
}
