/** A spreadsheet saves TRUE and FALSE in its user's language. */
const TRUE =
  "true wahr vrai verdadero verdadeiro vero waar sant sand sann tosi prawda pravda igaz истина doğru";
const FALSE =
  "false falsch faux falso onwaar falskt falsk usann epätosi fałsz nepravda hamis ложь yanlış yanliş";

const BOOLEANS = new Map([
  ...TRUE.split(" ").map((word) => [word, true] as const),
  ...FALSE.split(" ").map((word) => [word, false] as const),
]);

export function booleanNamed(text: string): boolean | undefined {
  return BOOLEANS.get(text.toLowerCase().normalize());
}
