import {
  ErrorCodes,
  Message,
  StreamMessageReader,
  type DataCallback,
  type Disposable,
  type MessageWriter,
  type ResponseMessage,
} from 'vscode-languageserver/node';
import { decodeMessage } from './message-decoder';

/** Long enough to answer what came just before the end of the input. */
const LAST_ANSWERS_MS = 1000;

/** Reads the client's messages, and holds back those that come before `initialize` or after `shutdown`. */
export class LifecycleReader extends StreamMessageReader {
  private stage: 'new' | 'running' | 'shut-down' = 'new';

  constructor(
    input: NodeJS.ReadableStream,
    private readonly writer: MessageWriter,
  ) {
    super(input, {
      contentTypeDecoder: { name: 'application/json', decode: (body) => Promise.resolve(decodeMessage(body)) },
    });
    input.on('end', () => setTimeout(() => process.exit(this.stage === 'shut-down' ? 0 : 1), LAST_ANSWERS_MS));
  }

  override listen(deliver: DataCallback): Disposable {
    return super.listen((message) => {
      if (!Message.isRequest(message)) {
        const isAllowed = !Message.isNotification(message) || message.method === 'exit' || this.stage === 'running';
        return isAllowed ? deliver(message) : undefined;
      }

      const error = this.refusalOf(message.method);
      if (error) return void this.writer.write({ jsonrpc: '2.0', id: message.id, error } as ResponseMessage);
      this.stage = message.method === 'shutdown' ? 'shut-down' : 'running';
      deliver(message);
    });
  }

  /** A connection that is told of the end throws on the messages that it has yet to handle. */
  protected override fireClose(): void {}

  private refusalOf(method: string): ResponseMessage['error'] {
    if (this.stage === 'shut-down')
      return { code: ErrorCodes.InvalidRequest, message: 'The server has been shut down.' };
    if (this.stage === 'new' && method !== 'initialize')
      return { code: ErrorCodes.ServerNotInitialized, message: 'Send "initialize" first.' };
    if (this.stage === 'running' && method === 'initialize')
      return { code: ErrorCodes.InvalidRequest, message: 'The server is initialized already.' };
    return undefined;
  }
}
