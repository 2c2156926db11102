import { Button } from '../ui/Button';
import { Dialog, openDialog } from '../ui/Dialog';

/** Gives the choice that was made, or undefined for Cancel. The last is the main one. */
export function ask<const Choice extends string>(
  title: string,
  text: string | readonly string[],
  choices: readonly Choice[],
  cancel = 'Cancel',
): Promise<Choice | undefined> {
  return openDialog<Choice>((close) => (
    <Dialog
      title={title}
      className="files-question"
      footer={[
        <Button key={cancel} look={choices.length > 0 ? 'plain' : 'primary'} onClick={() => close()}>
          {cancel}
        </Button>,
        choices.map((choice) => (
          <Button
            key={choice}
            look={choice === choices.at(-1) ? 'primary' : 'plain'}
            onClick={() => close(choice)}
          >
            {choice}
          </Button>
        )),
      ]}
    >
      {[text].flat().map((paragraph) => (
        <p key={paragraph}>{paragraph}</p>
      ))}
    </Dialog>
  ));
}

/** For a step that replaces something. Enter and Space decline it, since they may be meant for what came before. */
export async function confirm(
  title: string,
  text: string,
  action: string,
  cancel = 'Cancel',
): Promise<boolean> {
  const confirmed = await openDialog<true>((close) => (
    <Dialog
      title={title}
      className="files-question"
      footer={
        <>
          <Button onClick={() => close(true)}>{action}</Button>
          <Button look="primary" onClick={() => close()}>
            {cancel}
          </Button>
        </>
      }
    >
      <p>{text}</p>
    </Dialog>
  ));
  return confirmed === true;
}
