import type { Failure } from "../bindings";

/** What to show of anything thrown: the library's error, a JavaScript one, or Tauri's bare string. */
export function describeError(error: unknown): Partial<Failure> & { message: string } {
  const hasMessage = typeof error === "object" && error !== null && "message" in error;
  return hasMessage ? (error as Failure) : { message: String(error) };
}
