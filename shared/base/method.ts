/** A function whose parameters are checked as a method's are, so that one table can hold those of all node types. */
export type Method<Parameters extends unknown[], Result> = {
  call(...parameters: Parameters): Result;
}['call'];
