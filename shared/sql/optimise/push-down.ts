import { partsOf, type Syntax } from '../../expression/sql/syntax';
import { filtered, type Condition } from '../resolve/conditions';
import { columnsIn, type Relation, type RelationOf } from '../resolve/relation';
import type { Terms } from '../resolve/terms';

/** These give another value in another place, so Flink leaves a condition with one where it is. */
const OF_THE_MOMENT = /^(?:CURRENT_\w+|LOCALTIME\w*|NOW|PROCTIME|UNIX_TIMESTAMP|RAND\w*|UUID)$/;

function isMovable(syntax: Syntax): boolean {
  return !(syntax.kind === 'call' && OF_THE_MOMENT.test(syntax.name)) && partsOf(syntax).every(isMovable);
}

/**
 * Moves conditions before the joins, aggregates and unnests that they can, as Flink does. That decides which rows
 * can be late or fail there, and which joins have time bounds. A condition that would cross none stays where it was written.
 */
export class PushDown {
  constructor(
    private readonly terms: Terms,
    /** Whether several queries read a relation, each of which needs its own rows. */
    private readonly isShared: (relation: Relation) => boolean,
  ) {}

  filter(filter: RelationOf<'filter'>): Relation {
    let { input } = filter;
    const staying = filter.conditions.filter((condition) => {
      const pushed = this.into(input, condition);
      if (pushed) input = pushed;
      return !pushed;
    });
    return { ...filtered(input, staying, this.terms), columns: filter.columns };
  }

  /** The conditions of an inner join that are about one side go to that side. */
  join(join: RelationOf<'join'>): Relation {
    if (join.type !== 'INNER') return join;
    return join.on.reduce<RelationOf<'join'>>((all, each) => this.intoJoin(all, each), { ...join, on: [] });
  }

  /** Undefined if it would cross nothing. */
  private into(relation: Relation, condition: Condition): Relation | undefined {
    if (this.isShared(relation) || !isMovable(condition.syntax)) return undefined;
    const through = <Own extends Relation & { input: Relation }>(
      own: Own,
      below: (column: number) => number | undefined,
      crosses: boolean,
    ): Own | undefined => {
      const moved = this.moved(condition, own.input, below);
      const input = moved && (crosses ? this.onto(own.input, moved) : this.into(own.input, moved));
      return input && { ...own, input };
    };
    switch (relation.kind) {
      case 'filter':
        return through(relation, (column) => column, false);
      case 'project':
        return through(relation, (column) => relation.terms[column]!.column, false);
      case 'aggregate':
        return through(relation, (column) => relation.keys[column]?.column, true);
      case 'unnest':
        return through(
          relation,
          (column) => (column < relation.input.columns.length ? column : undefined),
          true,
        );
      case 'join':
        return relation.type === 'INNER' ? this.intoJoin(relation, condition) : undefined;
      case 'union': {
        const inputs = relation.inputs.map((input) => this.into(input, condition));
        if (!inputs.some(Boolean)) return undefined;
        return {
          ...relation,
          inputs: relation.inputs.map(
            (input, index) => inputs[index] ?? filtered(input, [condition], this.terms),
          ),
        };
      }
      default:
        return undefined;
    }
  }

  private onto(relation: Relation, condition: Condition): Relation {
    return this.into(relation, condition) ?? filtered(relation, [condition], this.terms);
  }

  private intoJoin(join: RelationOf<'join'>, condition: Condition): RelationOf<'join'> {
    const [left, right] = join.sides;
    const split = left.columns.length;
    const onSide = (side: Relation, own: (column: number) => number | undefined): Relation | undefined => {
      const moved = isMovable(condition.syntax) ? this.moved(condition, side, own) : undefined;
      return moved && this.onto(side, moved);
    };
    const onLeft = onSide(left, (column) => (column < split ? column : undefined));
    const onRight = onLeft
      ? undefined
      : onSide(right, (column) => (column >= split ? column - split : undefined));
    return (onLeft ?? onRight)
      ? { ...join, sides: [onLeft ?? left, onRight ?? right] }
      : { ...join, on: [...join.on, condition] };
  }

  /** The same condition on the columns of an input, if each that it reads is one of those. */
  private moved(
    condition: Condition,
    { columns }: Relation,
    below: (column: number) => number | undefined,
  ): Condition | undefined {
    const { syntax, scope } = condition;
    if (columnsIn(this.terms.of(syntax, scope)).some((column) => below(column) === undefined))
      return undefined;
    const find: typeof scope.find = (part) => {
      const found = scope.find(part);
      return found && { ...found, column: below(found.column)! };
    };
    return { ...condition, scope: { columns, find } };
  }
}
