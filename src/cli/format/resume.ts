import type { Session } from "../../index.ts";
import { explainNoResume, resumeCommand } from "../../transcripts/work-log/wording.ts";

/** Says how to resume a session from the folder `here`. */
export const formatResume = (session: Session, here: string): string =>
  session.resume ? `Resume: ${resumeCommand(session, here)}` : explainNoResume(session);
