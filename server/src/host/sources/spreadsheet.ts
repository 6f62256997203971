import { Duplex, pipeline } from 'node:stream';
import { TextDecoderStream } from 'node:stream/web';
import { columnsToRead } from '../../analysis/dataset/columns';
import { type SourceRecord } from '../../analysis/dataset/source-record';
import { ReadFailure } from '../../formats/problems';
import { LONGEST_RECORD } from '../../syntax/json/record-splitter';
import { isSystemError } from '../disk';
import { inBatchesOfJson, type RecordSource } from './source';

/** pandas, and so `datasets`, reads these cells as empty. */
const EMPTY = /^(|#N\/A( N\/A)?|#NA|-?1\.#(IND|QNAN)|-?NaN|-?nan|<NA>|N\/A|NA|NULL|None|n\/a|null)$/;

const encodingOf = (head: Buffer) => (head[0] === 0xff ? 'utf-16le' : 'utf-8');

const headerIn = (head: Buffer): string => head.toString(encodingOf(head)).replace(/^\uFEFF|[\r\n][^]*/g, '');

/** Excel writes semicolons where a comma is the decimal mark. */
function delimiterIn(header: string): string {
  const cells = (delimiter: string) => header.replace(/"[^"]*"/g, '').split(delimiter).length;
  return [';', '\t'].reduce((best, other) => (cells(other) > cells(best) ? other : best), ',');
}

/** CSV and TSV. */
export const spreadsheetSource: RecordSource = {
  takes({ name, head, columns }) {
    const header = headerIn(head);
    const names = header.replaceAll('"', '').split(delimiterIn(header));
    return !/\0|^\s*[[{]/.test(header) && (/\.[ct]sv(\.gz)?$/i.test(name) || columnsToRead(names, columns).length > 0);
  },

  async *read({ head, chunks }) {
    const { CsvError, parse } = await import('csv-parse');
    const parser = parse({
      delimiter: delimiterIn(headerIn(head)),
      record_delimiter: ['\r\n', '\n', '\r'],
      relax_quotes: true,
      relax_column_count: true,
      skip_empty_lines: true,
      max_record_size: LONGEST_RECORD,
      raw: true,
    });
    const decoder = new TextDecoderStream(encodingOf(head), { fatal: true });
    let names: string[] | undefined;
    let line = 0;
    let records: SourceRecord[] = [];
    try {
      for await (const { record: cells, raw } of pipeline(
        chunks,
        Duplex.fromWeb(decoder),
        parser,
        () => undefined,
      ) as AsyncIterable<{
        record: string[];
        raw: string;
      }>) {
        const lines = raw.replace(/^\n/, '').split(/\r\n|\r|\n/);
        const first = lines.findIndex(Boolean);
        if (names && raw.trim() !== '') {
          const values = names.map((name, index) => [name, EMPTY.test(cells[index] ?? '') ? null : cells[index]]);
          const problem = cells.length > names.length ? 'extra-cell' : undefined;
          // Of two columns with one name, the first counts.
          const json = JSON.stringify(Object.fromEntries(values.reverse()));
          records.push({
            json,
            line: line + first,
            column: 0,
            width: lines[first]?.length,
            madeFrom: 'spreadsheet',
            problem,
          });
        }
        names ??= cells;
        line += lines.length - 1;
        if (parser.readableLength > 0) continue;
        yield* inBatchesOfJson(records);
        records = [];
      }
      yield* inBatchesOfJson(records);
    } catch (error) {
      if (isSystemError(error) && error.code === 'ERR_ENCODING_INVALID_ENCODED_DATA')
        throw new ReadFailure('it is not UTF-8, so loading it raises. Save it as "CSV UTF-8"');
      if (!(error instanceof CsvError)) throw error;
      throw new ReadFailure(`a quote after line ${line} is never closed. Close it, or write two for a plain one`);
    }
  },
};
