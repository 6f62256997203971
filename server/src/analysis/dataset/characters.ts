import type { LibraryLoad } from '../../loaders/library-load';
import type { Recipe } from '../../loaders/recipe';

/** Normalizers drop accents, controls and spaces on purpose. */
const MEANINGFUL = /[\p{L}\p{N}\p{P}\p{S}]/u;
const CODE_POINTS = 0x110000;

export type Loss = 'unknown-token' | 'vanishes';

/** Which characters a tokenizer loses. Each is asked about once. */
export class Characters {
  private readonly seen = new Uint8Array(CODE_POINTS);
  private readonly lost = new Map<string, Loss>();
  private readonly unknownId: number | undefined;

  constructor(load: LibraryLoad) {
    const recipe = load.recipe();
    const { unk_token: content, unk_id: id } = 'unknown' in recipe ? ({} as Recipe['model']) : recipe.model;
    this.unknownId = typeof id === 'number' ? id : typeof content === 'string' ? load.added.idOf(content) : undefined;
  }

  newIn(text: string): string[] {
    const found: string[] = [];
    for (let index = 0; index < text.length; index++) {
      const code = text.codePointAt(index) ?? 0;
      if (code > 0xffff) index++;
      if (this.seen[code]) continue;
      this.seen[code] = 1;
      found.push(String.fromCodePoint(code));
    }
    return found.filter((character) => MEANINGFUL.test(character) && character !== '▁');
  }

  learn(character: string, { ids, tokens }: { ids: number[]; tokens: () => string[] }): void {
    if (this.unknownId !== undefined && ids.includes(this.unknownId)) this.lost.set(character, 'unknown-token');
    else if (tokens().every((token) => token === '▁')) this.lost.set(character, 'vanishes');
  }

  lostIn(text: string): [string, Loss][] {
    return this.lost.size === 0
      ? []
      : [...new Set(text)].flatMap((character) => {
          const loss = this.lost.get(character);
          return loss ? [[character, loss]] : [];
        });
  }
}
