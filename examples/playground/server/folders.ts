import { fileURLToPath } from "node:url";

export const publicFolder = fileURLToPath(new URL("../../public", import.meta.url));
export const scriptFolder = fileURLToPath(new URL("../browser", import.meta.url));
