// Reads a request's body within a limit, and notices when a response's has ended.

/** The body, or as much as passes `most`, and a request that still has all of it. */
export async function readBody(request: Request, most: number): Promise<{ body: Uint8Array; again: Request }> {
  const { url, method, headers, signal } = request;
  // With a length, servers have a faster way than the stream, and hold the client to that length.
  if (Number(headers.get("content-length") ?? Infinity) <= most && !headers.has("transfer-encoding")) {
    const body = new Uint8Array(await request.arrayBuffer());
    return { body, again: new Request(url, { method, headers, signal, body }) };
  }
  const reader = request.body?.getReader();
  const chunks: Uint8Array[] = [];
  let size = 0;
  while (size <= most) {
    if (reader === undefined) break;
    // oxlint-disable-next-line no-await-in-loop -- The chunks come one after another.
    const { value } = await reader.read();
    if (value === undefined) break;
    chunks.push(value);
    size += value.length;
  }
  const body = new Uint8Array(Buffer.concat(chunks));
  const init = { method, headers, signal, duplex: "half", body: reader && size > most ? relay(reader, () => {}, body) : body };
  return { body, again: new Request(url, init) };
}

/** The same response, which calls `onEnd` once its body has ended, failed or been cancelled. */
export function untilItsEnd(response: Response, onEnd: () => void): Response {
  if (response.body !== null) return new Response(relay(response.body.getReader(), onEnd), response);
  onEnd();
  return response;
}

function relay(reader: ReadableStreamDefaultReader<Uint8Array>, onEnd: () => void, first?: Uint8Array): ReadableStream {
  reader.closed.then(onEnd, onEnd);
  const source: UnderlyingDefaultSource<Uint8Array> = {
    start(controller) {
      if (first) controller.enqueue(first);
    },
    async pull(controller) {
      const { value } = await reader.read();
      if (value === undefined) controller.close();
      else controller.enqueue(value);
    },
    cancel: (reason) => reader.cancel(reason),
  };
  return new ReadableStream(source, { highWaterMark: 0 });
}
