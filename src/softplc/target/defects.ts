/** Where OpenPLC v3 builds a program and then computes a wrong result. The likeliest to matter come first. */
export const DEFECTS = {
  scaling:
    "OpenPLC v3 scales a TIME wrongly: T#500ms * 5 is not 2.5 s, and T#2800ms / 7 is 1 ns short. " +
    "Scale a number and convert it.",
  comparison:
    "OpenPLC v3 compares strings only as far as the shorter goes, so 'ab' equals 'abc'. Compare LEN too.",
  find: "OpenPLC v3's FIND can miss a text of two or more characters, or give a position for one that is absent.",
  splice:
    "OpenPLC v3's REPLACE inserts at most L characters, and it and DELETE take an L over 127 as negative.",
  reading: "OpenPLC v3 reads a string as whole seconds, not as a time or a date: 'T#5s' gives zero.",
  calendar: "OpenPLC v3 writes the first of a month as a day past the end of the month before.",
  shift:
    "OpenPLC v3 leaves a shift by 32 bits or more to the processor, which takes the count modulo its width.",
  sum:
    "Where a sum of times lands on a whole second, OpenPLC v3 compares it as just short of that second. " +
    "A step's time is such a sum.",
  literal: "OpenPLC v3 makes this literal 1 ns shorter than it is written.",
} as const;

export type Defect = keyof typeof DEFECTS;
