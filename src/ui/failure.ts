import type { CarryoverError, ErrorCode, ErrorWording } from "../system/errors.ts";

export interface Failure {
  code?: ErrorCode;
  message: string;
  hint?: string;
}

/** Words one of the library's errors for the page, which has no options to add and shows no ids. */
export const toFailure = ({
  code,
  message,
  hint,
  plain,
}: ErrorWording & Pick<CarryoverError, "code" | "message" | "plain">): Failure => ({
  code,
  message,
  hint,
  ...plain,
});
