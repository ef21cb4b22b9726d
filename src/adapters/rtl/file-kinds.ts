export function isVhdlFile(file: string): boolean {
  return /\.vh(?:dl?|o|t)$/i.test(file);
}

export function isFileList(file: string): boolean {
  return /\.(?:f|vc|flist)$/i.test(file);
}
