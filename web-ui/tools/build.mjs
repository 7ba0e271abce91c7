// Installs the packages and bundles the dashboard, each only when its inputs have changed.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const PACKAGES = [".npmrc", "package.json", "package-lock.json"];
const SOURCES = ["index.html", "public", "src", "tsconfig.json", "vite.config.ts"];

function filesUnder(path) {
  if (!existsSync(path)) return [];
  if (!statSync(path).isDirectory()) return [path];
  return readdirSync(path)
    .sort()
    .flatMap((name) => filesUnder(join(path, name)));
}

function digest(paths) {
  // Some packages are native binaries.
  const hash = createHash("sha256").update(`${process.platform} ${process.arch}`);
  for (const file of paths.flatMap(filesUnder)) {
    hash.update(`\0${file}\0`).update(readFileSync(file));
  }
  return hash.digest("hex");
}

function runUnlessCurrent(npmArguments, stamp, paths) {
  const command = `npm ${npmArguments.join(" ")}`;
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === digest(paths)) {
    console.log(`Up to date: ${command}`);
    return;
  }
  rmSync(stamp, { force: true });
  if (spawnSync("npm", npmArguments, { stdio: "inherit" }).status !== 0) {
    console.error(`Cannot build the dashboard: \`${command}\` failed (see above).`);
    process.exit(1);
  }
  writeFileSync(stamp, digest(paths));
}

runUnlessCurrent(["ci", "--include=dev", "--ignore-scripts"], "node_modules/.stamp", PACKAGES);
// The output counts too, so that a deleted or damaged bundle is made again.
runUnlessCurrent(["run", "bundle"], "target/bundle.stamp", [
  ...PACKAGES,
  ...SOURCES,
  "target/classes/dev/afterack/webui",
]);
