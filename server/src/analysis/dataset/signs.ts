import { Folder } from '../../folder/folder';
import { stopIds } from '../../folder/generation';
import { AddedVocabulary, isPlaced } from '../../loaders/added-vocabulary';
import { loadsOf } from '../../loaders/loads';
import { isDefined } from '../../text/collections';
import { memoize } from '../../text/keeping';
import { sampleChat } from '../chat/sample-chat';
import { sampledTemplate } from '../chat/sampler';
import { tokenFinder } from '../chat/template-mentions';
import { beforeReasoning, turnsOf } from '../chat/turns';
import { decodeIds } from '../tokens/decoded-text';
import { type Labelled, NO_LOSS, type ReplySpan, type Survey } from './example';

// How a model's chats look as IDs, and the one pass over an example that finds those signs in it.

const enum Kind {
  NoToken,
  Ordinary,
  /** An added token, or one with which a reply's header may start. */
  Notable,
}

/** LLaVA's code and its many forks put an image in place of this ID. */
const IMAGE_ID = -200;

export class Signs {
  readonly added: AddedVocabulary;
  /** The tokens that end a reply, the usual one first. */
  readonly closers: Set<number>;
  /** What the template prints just before a reply, without the white space around it. */
  readonly header: string | undefined;
  readonly bos: number | undefined;
  readonly pad: number | undefined;
  /** The part of the header that is looked for: from its first added token on. */
  private readonly sought: string | undefined;
  private readonly kinds: Uint8Array;
  private readonly texts = new Map<number, string>();

  constructor(readonly folder: Folder) {
    const { main, shown } = loadsOf(folder);
    const { added } = main.known ? main : shown;
    const idOf = (role: string) => added.idOf(main.specials.roles.get(role)?.content ?? '');
    const closers = [...(sampleChat(folder)?.turnEnds ?? []).map((content) => added.idOf(content)), idOf('eos')];
    const sampler = sampledTemplate(folder)?.sampler;
    const turns = sampler && turnsOf(sampler);
    this.added = added;
    this.closers = new Set([...closers.filter(isDefined), ...stopIds(folder)]);
    this.header = turns?.opener.trim() || beforeReasoning(turns?.beforeReply ?? '').trim() || undefined;
    this.sought = this.header?.slice(tokenFinder(folder)(this.header)[0]?.start);
    this.bos = idOf('bos') ?? added.idOf(main.wrapping?.before[0] ?? '');
    this.pad = idOf('pad');
    this.kinds = this.sortIds();
  }

  private sortIds(): Uint8Array {
    const { added, sought } = this;
    const size = Math.min(added.rows, 2 ** 24);
    const kinds = new Uint8Array(size).fill(Kind.Ordinary, 0, (added.base?.highestId ?? -1) + 1);
    for (const { id } of added.tokens.values().filter(isPlaced)) kinds[id] = Kind.Notable;
    for (const id of this.closers) kinds[id] = Kind.Notable;
    if (sought === undefined || tokenFinder(this.folder)(sought).length > 0) return kinds;
    const mayStart = (text: string) => [...text].some((_, at) => sought.startsWith(text.slice(at, at + sought.length)));
    return kinds.map((kind, id) => (kind === Kind.Ordinary && mayStart(this.textOf(id)) ? Kind.Notable : kind));
  }

  isAdded(id: number | undefined): boolean {
    return id !== undefined && this.kinds[id] === Kind.Notable && this.added.tokens.has(this.added.contentOf(id) ?? '');
  }

  decode(ids: Iterable<number>): string {
    return decodeIds(this.folder, this.added, ids);
  }

  /** It runs for every token of a data set. */
  survey({ ids, labels }: Labelled): Survey {
    const { kinds } = this;
    const notable: number[] = [];
    let tokenless: number | undefined;
    let trained = 0;
    let mislabelled = 0;
    for (let index = 0; index < ids.length; index++) {
      const id = ids[index]!;
      const label = labels[index]!;
      if (label === id) trained++;
      else if (label !== NO_LOSS) mislabelled++;
      const kind = id >= 0 && id < kinds.length ? kinds[id]! : Kind.NoToken;
      if (kind === Kind.Notable) notable.push(index);
      else if (kind === Kind.NoToken && id !== IMAGE_ID) tokenless ??= id;
    }
    return { trained: trained + mislabelled, mislabelled, tokenless, notable };
  }

  /** What follows each header, up to the token that closes it, or else up to the next header. */
  repliesIn(ids: Int32Array, { notable }: Survey): ReplySpan[] {
    const replies: ReplySpan[] = [];
    for (const index of notable) {
      const open = replies.at(-1)?.isClosed === false ? replies.at(-1) : undefined;
      if (open && index < open.first) continue;
      const first = this.pastHeader(ids, index);
      if (first !== undefined) {
        if (open) open.last = index - 1;
        replies.push({ first, last: ids.length - 1, isClosed: false });
      } else if (open && this.closers.has(ids[index]!)) Object.assign(open, { last: index, isClosed: true });
    }
    return replies;
  }

  private pastHeader(ids: Int32Array, start: number): number | undefined {
    const { sought } = this;
    if (sought === undefined) return undefined;
    let text = this.textOf(ids[start]!);
    let from = 0;
    while (from < text.length && !sought.startsWith(text.slice(from, from + sought.length))) from++;
    if (from === text.length) return undefined;
    let next = start + 1;
    while (text.length - from < sought.length && next < ids.length) text += this.textOf(ids[next++]!);
    return text.startsWith(sought, from) ? next : undefined;
  }

  textOf(id: number): string {
    let text = this.texts.get(id);
    if (text === undefined) this.texts.set(id, (text = this.decode([id])));
    return text;
  }
}

export const signsOf = memoize((folder: Folder) => new Signs(folder));
