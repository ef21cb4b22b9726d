import { createReadStream, createWriteStream } from "node:fs";
import { readFile, stat } from "node:fs/promises";
import { posix } from "node:path";
import type { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { S3, S3ServiceException } from "@aws-sdk/client-s3";
import type { Shelf } from "./shelf.js";

/** The SDK tries a request again only if its body is no stream. */
const LARGEST_IN_MEMORY = 16 * 1024 * 1024;

/** Credentials, the region and the endpoint are found as by Amazon's own tools. */
export class BucketShelf implements Shelf {
  private constructor(
    private readonly client: S3,
    private readonly bucket: string,
    private readonly prefix: string,
  ) {}

  static async open(bucket: string, prefix: string): Promise<BucketShelf> {
    const isElsewhere = Boolean(process.env["AWS_ENDPOINT_URL_S3"] || process.env["AWS_ENDPOINT_URL"]);
    const client = new S3({
      // Other servers rarely have a host name for each bucket, or a region.
      ...(isElsewhere && { forcePathStyle: true, region: process.env["AWS_REGION"] || "us-east-1" }),
      // Not all of them take checksums, and every file is held against its digest anyway.
      requestChecksumCalculation: "WHEN_REQUIRED",
      responseChecksumValidation: "WHEN_REQUIRED",
      requestHandler: { connectionTimeout: 10_000, socketTimeout: 60_000 },
    });
    // Unlike a HEAD request, a listing says why it is refused.
    await client.listObjectsV2({ Bucket: bucket, Prefix: prefix, MaxKeys: 1 });
    return new BucketShelf(client, bucket, prefix);
  }

  async has(key: string): Promise<boolean> {
    return (await this.client.headObject(this.object(key)).catch(unlessAbsent)) !== undefined;
  }

  async put(key: string, file: string): Promise<void> {
    const { size } = await stat(file);
    const body = size > LARGEST_IN_MEMORY ? createReadStream(file) : await readFile(file);
    await this.client.putObject({ ...this.object(key), Body: body, ContentLength: size });
  }

  async get(key: string, file: string): Promise<boolean> {
    const found = await this.client.getObject(this.object(key)).catch(unlessAbsent);
    if (found) await pipeline(found.Body as Readable, createWriteStream(file));
    return found !== undefined;
  }

  async remove(key: string): Promise<void> {
    await this.client.deleteObject(this.object(key));
  }

  private object(key: string): { Bucket: string; Key: string } {
    return { Bucket: this.bucket, Key: posix.join(this.prefix, key) };
  }
}

function unlessAbsent(error: unknown): undefined {
  if (error instanceof S3ServiceException && error.$metadata.httpStatusCode === 404) return undefined;
  throw error;
}
