import { Button, Classes, Dialog, DialogBody, DialogFooter, Drawer } from '@blueprintjs/core';
import { useId, type JSX, type ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { useFocusReturn } from './focus';
import { Form } from './Form';
import { FailureNote } from './states';

// These are open while they are mounted. They draw their own headers, since Blueprint's close
// button is labelled in English.
interface OverlayProps {
  title: string;
  onClose: () => void;
  children: ReactNode;
}

function Header(
  props: { id: string; className: string } & Omit<OverlayProps, 'children'>,
): JSX.Element {
  const { t } = useTranslation('ui');
  return (
    <div className={props.className}>
      <h2 id={props.id} className="title grow clip">
        {props.title}
      </h2>
      <Button variant="minimal" icon="cross" aria-label={t('close')} onClick={props.onClose} />
    </div>
  );
}

export function Modal({
  title,
  onClose,
  width,
  children,
}: OverlayProps & { width?: number }): JSX.Element {
  const id = useId();
  useFocusReturn();
  return (
    // A stray click beside a form must not lose what was typed.
    <Dialog
      isOpen
      onClose={onClose}
      canOutsideClickClose={false}
      aria-labelledby={id}
      style={{ width }}
    >
      <Header id={id} className={Classes.DIALOG_HEADER} title={title} onClose={onClose} />
      {children}
    </Dialog>
  );
}

interface FormDialogProps extends OverlayProps {
  submitText: string;
  onSubmit: () => void;
  /** The state of the action behind the dialog: it shows its own failure. */
  action: { isPending: boolean; error: unknown };
  /** Says what failed, above the cause. */
  failedText?: string;
  /** For what cannot be undone: the focus starts on Cancel, so Enter is harmless. */
  destructive?: boolean;
  extraButton?: ReactNode;
  width?: number;
}

export function FormDialog(props: FormDialogProps): JSX.Element {
  const { title, onClose, action, destructive, width } = props;
  const { t } = useTranslation('ui');
  return (
    <Modal title={title} onClose={onClose} width={width}>
      <Form onSubmit={() => !action.isPending && props.onSubmit()}>
        <DialogBody>
          {props.children}
          <FailureNote error={action.error} lead={props.failedText} />
        </DialogBody>
        <DialogFooter
          actions={
            <>
              <Button text={t('cancel')} onClick={onClose} autoFocus={destructive} />
              <Button
                type="submit"
                intent={destructive ? 'danger' : 'primary'}
                text={props.submitText}
                aria-label={props.submitText}
                loading={action.isPending}
              />
            </>
          }
        >
          {props.extraButton}
        </DialogFooter>
      </Form>
    </Modal>
  );
}

interface SidePanelProps extends OverlayProps {
  width?: number;
  /** Set for a form, so that a click outside loses nothing. */
  holdsInput?: boolean;
}

/** Children lay themselves out in a column: give the scrolling one `grow scroll padded`. */
export function SidePanel({
  title,
  onClose,
  width = 560,
  holdsInput,
  children,
}: SidePanelProps): JSX.Element {
  const id = useId();
  useFocusReturn();
  return (
    <Drawer isOpen onClose={onClose} size={width} canOutsideClickClose={!holdsInput}>
      <div role="dialog" aria-modal aria-labelledby={id} className="stack grow" style={{ gap: 0 }}>
        <Header id={id} className={Classes.DRAWER_HEADER} title={title} onClose={onClose} />
        {children}
      </div>
    </Drawer>
  );
}
