import { Str } from '../../syntax/jinja/runtime/str';
import { type Value } from '../../syntax/jinja/runtime/values';
import { groupBy } from '../../text/collections';
import { type ColumnNames } from './columns';
import { fieldsOf } from './fields';
import { fieldOf, type Shape, shapeOf } from './shapes';
import { type SourceRecord } from './source-record';

/** What most of a file's first records have, so that an odd one costs only itself. */
export interface FileLayout {
  shape: Shape | undefined;
  columns: ColumnNames | undefined;
  hasSwitches: boolean;
  /** A column of texts that are all dates, which `datasets` turns into timestamps. */
  dates: string | undefined;
  isSpreadsheet: boolean;
}

const DATE = /^\d{4}-\d\d-\d\d([ T]\d\d(:\d\d){0,2}Z?)?$/;

export function fileLayoutOf(records: SourceRecord[], columns: ColumnNames | undefined): FileLayout {
  const read = records.flatMap(({ json }) => {
    const found = fieldsOf(json, columns);
    return 'fields' in found ? found.fields : [];
  });
  const shapes = groupBy(
    read.flatMap((fields) => shapeOf(fields) ?? []),
    (shape) => shape,
  );
  const isDate = (value: Value | undefined) => value instanceof Str && DATE.test(value.text);
  const isJson = read.length > 0 && records.every(({ madeFrom }) => !madeFrom);
  return {
    shape: [...shapes.values()].sort((a, b) => b.length - a.length)[0]?.[0],
    columns,
    hasSwitches: 2 * read.filter((fields) => fieldOf(fields, 'chat_template_kwargs') !== null).length > read.length,
    dates: ['text', 'prompt', 'completion'].find(
      (column) => isJson && read.every((fields) => isDate(fields.field(column))),
    ),
    isSpreadsheet: records[0]?.madeFrom === 'spreadsheet',
  };
}
