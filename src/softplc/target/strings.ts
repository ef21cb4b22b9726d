import { writeString } from "../syntax/literals.js";

/**
 * What OpenPLC v3 trips over in a string: anything but printable ASCII; `(*`, `{` and `END_`, which its first pass
 * takes for source; `??`, a trigraph in C; and ` AT `, which its monitor takes for a located variable. A hexadecimal
 * digit after a code would become part of that code in C.
 */
const HAZARD = /(?:[^ -~]|(?<=\()\*|\{|(?<=END)_|(?<=\?)\?|(?<= A)T(?= ))[\dA-F]*/gi;

/** A literal of this value that OpenPLC v3 reads rightly. */
export function respelled(value: string): string {
  return writeString(value, HAZARD);
}
