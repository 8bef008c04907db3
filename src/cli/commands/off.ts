import { switchCommand } from "../switch-command.ts";

export default switchCommand(false);
