export { reportChannelRoomJoin } from "../channels/unused-features.ts";
