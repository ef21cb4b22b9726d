import { resolve } from "node:path";
import { TrellisError } from "../../runtime/problem.js";
import { optional } from "../optional.js";
import { FolderShelf } from "./folder.js";

/** Files by key, where every machine can reach them. A reader sees a whole file or none. */
export interface Shelf {
  has(key: string): Promise<boolean>;
  put(key: string, file: string): Promise<void>;
  /** Gives `false` if there is no such key. */
  get(key: string, file: string): Promise<boolean>;
  remove(key: string): Promise<void>;
}

const BUCKET = /^s3:\/\/([^/]+)\/*(.*?)\/*$/i;

/** One spelling for one store, from whichever folder it is read later. */
export function locateStore(written: string, cwd: string): string {
  const [, bucket, prefix] = BUCKET.exec(written) ?? [];
  if (bucket !== undefined) return `s3://${bucket}${prefix && `/${prefix}`}`;
  if (!written.includes("://")) return resolve(cwd, written);
  const help = "For a bucket that is not Amazon's, also set AWS_ENDPOINT_URL.";
  throw new TrellisError("invalid", `A store is a folder or s3://BUCKET/PREFIX. ${help}`);
}

/** Rejects unless the store can be reached. */
export async function openShelf(store: string): Promise<Shelf> {
  const [, bucket, prefix = ""] = BUCKET.exec(store) ?? [];
  if (bucket === undefined) return FolderShelf.open(store);
  const { BucketShelf } = await optional("@aws-sdk/client-s3", () => import("./bucket.js"));
  return BucketShelf.open(bucket, prefix);
}
