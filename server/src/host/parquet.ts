import { brotliDecompressSync, gunzipSync } from 'node:zlib';
import { decompress } from 'fzstd';
import { asyncBufferFromFile, parquetMetadataAsync, parquetReadObjects, type Compressors } from 'hyparquet';
import type { RowBatch } from '../analysis/dataset/source-row';
import { ReadFailure } from '../formats/problems';
import { inBatches } from '../text/collections';

const BATCH_ROWS = 500;

const compressors: Compressors = {
  GZIP: (bytes) => gunzipSync(bytes),
  BROTLI: (bytes) => brotliDecompressSync(bytes),
  ZSTD: (bytes) => decompress(bytes),
};

/** A gap is null, as it is for a trainer. Images and sound are no text. */
const asJson = (_key: string, value: unknown): unknown =>
  typeof value === 'bigint' ? Number(value) : value === undefined || value instanceof Uint8Array ? null : value;

export async function* parquetBatches(path: string): AsyncGenerator<RowBatch> {
  try {
    const file = await asyncBufferFromFile(path);
    const metadata = await parquetMetadataAsync(file);
    let line = 0;
    for (const group of metadata.row_groups) {
      const range = { rowStart: line, rowEnd: line + Number(group.num_rows) };
      for (const objects of inBatches(
        await parquetReadObjects({ file, metadata, compressors, ...range }),
        BATCH_ROWS,
      )) {
        const rows = objects.map((object) => ({ json: JSON.stringify(object, asJson), line: line++, column: 0 }));
        yield { rows, share: line / Number(metadata.num_rows) };
      }
    }
  } catch (error) {
    throw new ReadFailure(
      `its Parquet data cannot be read (${(error as Error).message}). Copy it again, or save it as JSONL`,
    );
  }
}
