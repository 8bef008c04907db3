import { useState } from "preact/hooks";
import type { Session } from "../../../index.ts";
import { shellQuote } from "../../../system/format.ts";
import { explainNoResume, resumeCommand } from "../../../transcripts/work-log/wording.ts";
import { call } from "../library.ts";
import { start } from "../paths.ts";
import { Select } from "./controls.tsx";
import { Command, CopyButton } from "./copy.tsx";

/** The ways to carry a session on: in its own host, in another, or by pasting its brief. */
export function ContinueSession({ session }: { session: Session }) {
  const { sessionId } = session;
  const resume = resumeCommand(session);
  const hosts = Object.entries(start.hostLabels).filter(([name]) => !resume || name !== session.host);
  const [host, setHost] = useState(hosts[0]?.[0] ?? "");
  const readBrief = async () => (await call("handoff", sessionId, { allProjects: true })).text;
  return (
    <section aria-label="Continue this session">
      <ul class="panel ways">
        <li>
          <span class="way">Resume</span>
          {resume ? (
            <Command what="the resume command" text={resume} />
          ) : (
            <span class="muted">{explainNoResume(session)}</span>
          )}
        </li>
        <li>
          <span class="way">
            Continue in{" "}
            <Select label="Continue in" value={host} options={Object.fromEntries(hosts)} onChange={setHost} />
          </span>
          <Command what="the continue command" text={`carryover continue ${host} --session ${shellQuote(sessionId)}`} />
        </li>
        <li>
          <span class="way">Brief</span>
          <span class="muted grow">What another agent needs to carry the task on.</span>
          <CopyButton what="the brief" read={readBrief} />
        </li>
      </ul>
    </section>
  );
}
