import type { FieldType } from '../../../schema/field-type';
import type { Context, Expression } from '../../tree';
import { strictCall, totalCall, type Apply, type Resolver } from '../calls';
import { operandsOf } from '../operands';

export interface Definition {
  /** How it is called, for the reference, completion and error messages. It starts with the name. */
  usage: string;
  help: string;
  resolve: Resolver;
}

/** A function's type, or how that follows from its operands. */
type Result = FieldType | undefined | ((...operands: Expression[]) => FieldType | undefined);

export const likeFirst: Result = (first) => first.type;

export function special(usage: string, help: string, resolve: Resolver): Definition {
  return { usage, help, resolve };
}

/** NULL if any operand is. `prepare` runs once for each place where it is called. `needs` is as for `operandsOf`. */
export function prepared(
  usage: string,
  help: string,
  needs: string,
  result: Result,
  prepare: (context: Context, operands: Expression[]) => Apply,
  callOf = strictCall,
): Definition {
  return special(usage, help, (call) => {
    const operands = operandsOf(call, needs);
    const type = typeof result === 'function' ? result(...operands) : result;
    return callOf(call.name, type, operands, (context) => prepare(context, operands));
  });
}

/** NULL if any operand is. */
export function strict(usage: string, help: string, needs: string, result: Result, apply: Apply): Definition {
  return prepared(usage, help, needs, result, () => apply);
}

/** `apply` gets the nulls too. */
export function total(usage: string, help: string, needs: string, result: Result, apply: Apply): Definition {
  return prepared(usage, help, needs, result, () => apply, totalCall);
}

export function nameOf({ usage }: Pick<Definition, 'usage'>): string {
  return /^\w+/.exec(usage)![0];
}

/** A function, and the same under other names. */
export function alsoCalled(names: string[], definition: Definition): Definition[] {
  const name = nameOf(definition);
  const help = `The same as ${name}.`;
  return [
    definition,
    ...names.map((other) => ({ ...definition, usage: definition.usage.replaceAll(name, other), help })),
  ];
}
