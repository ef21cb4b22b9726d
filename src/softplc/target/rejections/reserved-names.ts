/** The names that OpenPLC v3 has taken. All are in upper case, as its generated C has them. */
import { HARDWARE_BLOCK, STANDARD_BLOCKS } from "../../library/blocks.js";
import { standardFunction } from "../../library/functions.js";
import { ELEMENTARY_TYPES, LATER_TYPES } from "../../model/types.js";

function anyOf(patterns: string): RegExp {
  return new RegExp(`^(?:${patterns.trim().split(/\s+/).join("|")})$`);
}

/** Besides those that Trellis's own grammar reserves. */
const KEYWORDS = anyOf(String.raw`
  STEP TRANSITION ACTION FROM RESOURCE ON TASK WITH [RF]_EDGE ENO? D?REF REF_TO NULL READ_(?:ONLY|WRITE)
  VAR_(?:ACCESS|CONFIG) ANY(?:_(?:BIT|DATE|DERIVED|ELEMENTARY|INT|MAGNITUDE|NUM|REAL|STRING))? CONFIG0 RES0`);

/** Trellis has these functions, and OpenPLC v3 does not. */
const LATER_FUNCTIONS = anyOf(
  String.raw`TO_\w+ (?:MUL|DIV)_TIME (?!DATE_AND_TIME_TO_(?:DATE|TIME_OF_DAY)$)\w*(?:TIME_OF_DAY|DATE_AND_TIME)\w* \w*(?<![A-Z])(?:W?CHAR|WSTRING|LTIME|LDATE|LTOD|LDT)(?![A-Z])\w*`,
);

/** Its library declares these, and its headers lack them. */
const UNIMPLEMENTED_FUNCTIONS = anyOf(String.raw`BOOL_TO_BOOL STRING_TO_STRING (?:MULTIME|DIVTIME|MUX)_\w+`);

/** The variables of its library. It reads the library after the user's types, and takes a variable of such a name for a type. */
const LIBRARY_VARIABLES = anyOf(String.raw`
  [GKLMNPQRST] IN[012]? [QRS]1 X[0-3I] XIN[12]? XOUT C[DU](?:_T)? CV PV Q[DU] LD CLK PT ET MN MX SP KP T[DR] [CP]DT EPS [DI]TERM
  AUTO BUSY BUTTON CLAIM CLOSE CONNECT CYCLE DUMMY ERROR INIT MSG OFFSET OUT PORT READ RECEIVE RELEASE RUN SEND SLOT STACK STATE
  SUCCESS UDP UNITS BYTES_(?:RECEIVED|SENT) (?:CURRENT|START)_TIME IP_ADDRESS PREV_IN Q_INTERNAL SOCKET_ID [IO](?:[1-9]|1[0-6])
  (?:ADC|DRY_C|MOS|OPTO|RELAY|TEMP|UNIV)[1-8] IN[1-8]_T CH[1-4]_RANGE (?:AC_OPTO|FREQ|LED|OWB_T|PWM|QOD|TRIAC|[IQ]0_10V|[IQ]4_20MA)[1-4]`);

/** Those of its headers and of the C library that a program might well use. */
const C_MACROS = anyOf(String.raw`
  EOF NAN SNAN INFINITY HUGE_VAL MAXFLOAT BUFSIZ NZERO (?:BIG|LITTLE)_ENDIAN BYTE_ORDER (?:CHAR|WORD|LONG)_BIT EPOCH_YEAR
  M_(?:E|PI|PI_[24]|[12]_PI|LN2|LN10|LOG2E|LOG10E|SQRT2|SQRT1_2|2_SQRTPI) SECONDS_PER_(?:DAY|HOUR|MINUTE) EXIT_(?:SUCCESS|FAILURE)
  (?:INT(?:8|16|32|64)?|[SW]?CHAR|SHRT|L?LONG|FLT|L?DBL)_(?:MIN|MAX|WIDTH) U(?:INT(?:8|16|32|64)?|CHAR|SHRT|L?LONG)_(?:MAX|WIDTH)
  (?:FLT|L?DBL)_(?:EPSILON|DIG) (?:BOOL|S?SIZE|LINE|NAME|PATH|RAND|TMP|FILENAME|FOPEN|IOV|DELAYTIMER|SEM_VALUE)_MAX (?:BOOL|SIZE)_WIDTH
  MAX_(?:INPUT|CANON) PIPE_BUF STR_MAX_LEN STR_LEN_TYPE EN_ENO SEEK_(?:SET|CUR|END|DATA|HOLE) [FRWX]_OK L_(?:SET|INCR)
  F_(?:LOCK|TEST|NOTIFY|[TU]LOCK) LOCK_(?:EX|NB|SH|UN|RW|READ|WRITE) O_(?:APPEND|A?SYNC|CREAT|DIRECT|EXCL|PATH|TRUNC|RDONLY|WRONLY|RDWR)
  MAP_(?:FILE|TYPE|FIXED|FAILED|LOCKED|PRIVATE|SHARED|STACK|SYNC) PROT_(?:NONE|READ|WRITE|EXEC) MS_(?:A?SYNC|INVALIDATE)
  FP_(?:ZERO|NAN|NORMAL|INFINITE) DN_(?:ACCESS|CREATE|DELETE|MODIFY) W(?:STOPPED|EXITED|CONTINUED|NOWAIT|NOHANG)`);

const C_TYPES = anyOf(
  String.raw`FILE IEC_(?:BOOL|BYTE|[DL]?WORD|U?[SDL]?INT|L?REAL|TIME|DATE|DT|TOD|STRING) TEST_EN DBG FD_(?:SET|CLR|ZERO)`,
);

export function isKeyword(key: string): boolean {
  return KEYWORDS.test(key) || (ELEMENTARY_TYPES.has(key) && !LATER_TYPES.has(key));
}

export function isBuildableFunction(key: string): boolean {
  return !LATER_FUNCTIONS.test(key) && !UNIMPLEMENTED_FUNCTIONS.test(key);
}

export function isInLibrary(key: string): boolean {
  return (
    STANDARD_BLOCKS.has(key) ||
    HARDWARE_BLOCK.test(key) ||
    (standardFunction(key) !== undefined && !LATER_FUNCTIONS.test(key))
  );
}

export function isLibraryVariable(key: string): boolean {
  return LIBRARY_VARIABLES.test(key);
}

export function isMacro(key: string): boolean {
  return C_MACROS.test(key);
}

export function isCType(key: string): boolean {
  return C_TYPES.test(key);
}
