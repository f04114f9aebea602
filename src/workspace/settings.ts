import * as v from "valibot";
import { agentSetting } from "../agent/agents.ts";
import { flag, positiveInteger, setting } from "../config/setting.ts";

/** Gives every admitted sender what is otherwise the owner's: the whole workspace, and the private notes in it. */
export const workspaceIsShared = setting("tools.fs.shareWorkspace", flag(false));
export const instructionFileChars = agentSetting("bootstrapMaxChars", v.optional(positiveInteger, 20_000));

export const WORKSPACE_SETTINGS = [workspaceIsShared, instructionFileChars];
