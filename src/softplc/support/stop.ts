/** Ends a run. `site` indexes the sites of the generated program. */
export class Stop extends Error {
  constructor(
    readonly rule: string,
    readonly site: number,
    message: string,
  ) {
    super(message);
  }
}
