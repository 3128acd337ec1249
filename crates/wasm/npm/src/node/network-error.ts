/** A request gave no answer that could be used, or the address policy forbids it. */
export class NetworkError extends Error {
  override readonly name = "NetworkError";
}
