/** Gathers the licences that the .vsix must carry: ours, and those of the bundled packages. */

import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";

const { packages } = JSON.parse(readFileSync("package-lock.json", "utf8"));
const bundled = Object.keys(packages).filter((folder) => folder && !packages[folder].dev);

const notices = bundled.flatMap((folder) =>
  readdirSync(folder)
    .filter((name) => /^licen[cs]e/i.test(name))
    .map((name) => `${folder}\n\n${readFileSync(`${folder}/${name}`, "utf8")}`),
);

writeFileSync("dist/notices.txt", notices.join(`\n${"-".repeat(80)}\n`));
copyFileSync("../../LICENSE", "LICENSE");
