import { formatDuration, parseDuration } from '../../base/duration';
import { list } from '../../base/words';
import { refusalAt } from '../../expression/sql/syntax';
import type { Option } from '../parse/syntax';

// The values of settings and options, as Flink reads them. Each is undefined if the option is.

function mustBe({ key, value }: Option, what: string): Error {
  return refusalAt(value, `'${key}' must be ${what}.`);
}

/** A bare number is milliseconds. */
export function durationIn(option: Option | undefined): number | undefined {
  if (!option) return undefined;
  const { text } = option.value;
  const duration = /^\s*\d+\s*[a-z]*\s*$/i.test(text) ? parseDuration(text.toLowerCase()) : undefined;
  if (duration === undefined)
    throw mustBe(option, "a whole number with a unit, such as '200 ms', '30 s' or '1 min'");
  return duration;
}

/** As a pipeline writes it. To Flink, 0 turns the feature off. */
export function timeoutIn(option: Option | undefined): string | undefined {
  const duration = option?.value.text.startsWith('-1') ? 0 : durationIn(option);
  return duration ? formatDuration(duration) : undefined;
}

export function integerIn(option: Option | undefined, least: number, most: number): number | undefined {
  if (!option) return undefined;
  const number = /^\s*-?\d+\s*$/.test(option.value.text) ? Number(option.value.text) : NaN;
  if (number >= least && number <= most) return number;
  throw mustBe(
    option,
    `a whole number from ${least} to ${most}${number > most ? ', the most that Tidemark simulates' : ''}`,
  );
}

export function choiceIn<Choice extends string>(
  option: Option | undefined,
  ...choices: Choice[]
): Choice | undefined {
  if (!option) return undefined;
  const choice = choices.find((each) => each.toLowerCase() === option.value.text.toLowerCase());
  if (choice === undefined)
    throw mustBe(
      option,
      list(
        choices.map((each) => `'${each}'`),
        'or',
      ),
    );
  return choice;
}

export function isOn(option: Option | undefined): true | undefined {
  return choiceIn(option, 'true', 'false') === 'true' || undefined;
}
