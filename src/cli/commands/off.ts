import { defineOnOffCommand } from "../on-off.ts";

export default defineOnOffCommand(false);
