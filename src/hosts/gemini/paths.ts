import path from "node:path";
import { folderFrom, type HostPlaces } from "../places.ts";

export const configDir = (places: HostPlaces): string =>
  path.join(folderFrom(places, "GEMINI_CLI_HOME", ""), ".gemini");
