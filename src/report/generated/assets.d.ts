/** scripts/build.js writes assets.js, from browser/ and html/styles.css. */
interface Asset {
  readonly text: string;
  /** In base64. */
  readonly sha256: string;
}

export const SCRIPT: Asset;
export const STYLES: Asset;
