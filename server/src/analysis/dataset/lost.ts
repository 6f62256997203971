import { Str } from '../../syntax/jinja/runtime/str';
import { positionsIn, type Said, saidIn, type Spoken } from './said';
import { dictOf, type Turn } from './shapes';
import { type TextRecord } from './trainer';

const STAND_IN = 'StandInForTheText';

/** A template may print a message in another spelling, and a short one may stand elsewhere by chance. A stand-in tells. */
export function isPrinted({ trainer, fields }: TextRecord, { source, text }: Spoken, turn: Turn): boolean {
  const standIn = new Str(STAND_IN);
  const content = Array.isArray(turn.message.field('content'))
    ? [dictOf({ type: new Str('text'), text: standIn })]
    : standIn;
  const messages = (source.turns ?? []).map((other) =>
    other === turn ? dictOf({ content }, turn.message.entries) : other.message,
  );
  const rendered = trainer.render(fields, messages, { size: text.length });
  return 'kind' in rendered || rendered.text.includes(STAND_IN);
}

/** What never reaches the text. */
export const lostIn = (record: TextRecord, example: Spoken): Said[] =>
  (example.source.turns ?? [])
    .flatMap(saidIn)
    .filter(
      (said) => !positionsIn(example).has(said) && (said.kind !== 'text' || !isPrinted(record, example, said.turn)),
    );
