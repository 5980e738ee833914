import { useState, type DragEvent, type JSX, type ReactNode } from 'react';
import { useTranslation } from 'react-i18next';

const carriesFiles = (event: DragEvent): boolean => event.dataTransfer.types.includes('Files');

/** Opens files dropped anywhere on the window as one archive. */
export function DropZone({ children }: { children: ReactNode }): JSX.Element {
  const { t } = useTranslation('app');
  const [isOver, setOver] = useState(false);
  const accept = (event: DragEvent): void => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    setOver(true);
  };
  return (
    <div
      className="shell"
      // Both, or a drop is refused just after the pointer reaches another element.
      onDragEnter={accept}
      onDragOver={accept}
      onDragLeave={(event) => event.relatedTarget === null && setOver(false)}
      onDrop={(event) => {
        if (!carriesFiles(event)) return;
        event.preventDefault();
        setOver(false);
        window.arena.openDropped([...event.dataTransfer.files]);
      }}
    >
      {children}
      {isOver && <div className="drop-hint">{t('drop')}</div>}
    </div>
  );
}
