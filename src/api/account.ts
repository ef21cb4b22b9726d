import { userInfo } from "node:os";

export function accountName(): string {
  try {
    return userInfo().username;
  } catch {
    // A container may run under an id that has no account.
    return `user ${process.getuid?.()}`;
  }
}
