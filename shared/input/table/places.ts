import { firstAtLeast } from '../steps';

export interface Part {
  /** Within its folder or archive. */
  name: string;
  unit: 'line' | 'row';
  /** Its first row. */
  first: number;
}

/** More than a part can have, so that one number holds both a part and a line of it. */
const LINES = 2 ** 32;

/** Where the user finds each row of a file. */
export class Places {
  readonly parts: Part[] = [];
  /** Only the rows that are not on the line after the row before them, and where they are. */
  private readonly jumpRows: number[] = [];
  private readonly jumps: number[] = [];
  private lastLine = -1;

  begin(name: string, unit: Part['unit'], first: number): void {
    this.parts.push({ name, unit, first });
    this.lastLine = -1;
  }

  /** A line of the part being read. */
  at(line: number): number {
    return (this.parts.length - 1) * LINES + line;
  }

  add(row: number, line: number): void {
    if (line !== this.lastLine + 1) {
      this.jumpRows.push(row);
      this.jumps.push(this.at(line));
    }
    this.lastLine = line;
  }

  name(at: number): string {
    const { name, unit } = this.parts[Math.floor(at / LINES)]!;
    return `${this.parts.length > 1 ? `${name}, ` : ''}${unit} ${at % LINES}`;
  }

  /** With its number, if it shares its line with another of the `length` rows. */
  ofRow(row: number, length: number): string {
    const at = this.find(row);
    const isShared = [row - 1, row + 1].some(
      (other) => other >= 0 && other < length && this.find(other) === at,
    );
    return isShared ? `${this.name(at)}, row ${row + 1}` : this.name(at);
  }

  private find(row: number): number {
    const jump = firstAtLeast(this.jumpRows, row + 1) - 1;
    return this.jumps[jump]! + row - this.jumpRows[jump]!;
  }
}
