// .ci/npm-check runs this, cut off from the network and from the real HOME.
"use strict";

const assert = require("node:assert/strict");
const { spawn, spawnSync } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { text } = require("node:stream/consumers");
const { test } = require("node:test");
const { setTimeout: sleep } = require("node:timers/promises");

assert.equal(process.env.npm_config_offline, "true", "run this through .ci/npm-check");

const dist = path.join(__dirname, "../../../.dist");
const { version } = require(path.join(dist, "metadata.json"));
const tarball = (name) => path.join(dist, "npm", `${name}-${version}.tgz`);
const here = `${process.platform}-${process.arch}`;
const both = [tarball("petgen"), tarball(`petgen-${here}`)];
const original = '{\n  "model": "m" // mine\n}\n';
const read = (file) => fs.readFileSync(file, "utf8");

function exits(code, program, ...args) {
  const result = spawnSync(program, args, { encoding: "utf8" });
  assert.equal(result.status, code, `${program} ${args.join(" ")}\n${result.stdout}${result.stderr}`);
  return result.stdout + result.stderr;
}

function enterProject(...tarballs) {
  process.chdir(fs.mkdtempSync(path.join(os.tmpdir(), "a project ")));
  fs.writeFileSync("package.json", "{}\n");
  fs.writeFileSync("opencode.jsonc", original);
  exits(0, "npm", "install", ...tarballs);
}

// startWaiting leaves the binary waiting for a stand-in npm, which names its parent and lasts as long as that does.
async function startWaiting() {
  fs.rmSync("pid", { force: true });
  fs.mkdirSync("stand-in", { recursive: true });
  const script = "#!/bin/sh\necho $PPID > pid.new\nmv pid.new pid\nwhile kill -0 $PPID; do sleep 0.1; done\n";
  fs.writeFileSync("stand-in/npm", script, { mode: 0o755 });
  const env = { ...process.env, PATH: path.resolve("stand-in") + path.delimiter + process.env.PATH };
  const launcher = spawn("node_modules/.bin/petgen", ["generate", "--version", "latest"], { env });
  const ended = once(launcher, "exit");
  const stderr = text(launcher.stderr);
  while (!fs.existsSync("pid")) {
    assert.equal(launcher.exitCode ?? launcher.signalCode, null, "petgen ended before it asked npm");
    await sleep(20);
  }
  return { launcher, binary: Number(read("pid")), ended, stderr };
}

test("each platform has an optional package, and no package has a script", () => {
  const manifest = (name) => JSON.parse(exits(0, "tar", "-xzOf", tarball(name), "package/package.json"));
  const launcher = manifest("petgen");
  assert.equal(launcher.scripts, undefined);
  const platforms = ["darwin-arm64", "darwin-x64", "linux-arm64", "linux-x64", "win32-arm64", "win32-x64"];
  assert.deepEqual(launcher.optionalDependencies, Object.fromEntries(platforms.map((name) => [`@petgen/${name}`, version])));
  for (const platform of platforms) {
    const { name, os, cpu, scripts } = manifest(`petgen-${platform}`);
    assert.deepEqual([name, `${os}-${cpu}`, scripts], [`@petgen/${platform}`, platform, undefined]);
    assert.match(exits(0, "tar", "-tvzf", tarball(`petgen-${platform}`)), /^-rwx.* package\/petgen(\.exe)?$/m);
  }
});

test("the main job works through npx, with its exit codes", () => {
  enterProject(...both);
  assert.ok(exits(0, "npx", "petgen", "version").includes(version));
  const generate = ["petgen", "generate", "--version", "4.0.0", "--pet", "fixer"];
  exits(3, "npx", ...generate, "--check");
  assert.match(exits(2, "npx", ...generate, "--no-such-flag"), /no-such-flag/);
  exits(0, "npx", ...generate);
  assert.ok(read("opencode.jsonc").includes('["npx", "-y", "@open-pets/cli@4.0.0", "mcp", "--pet", "fixer"]'));
  assert.ok(read("opencode.jsonc").includes("// mine"));
  exits(0, "npx", "petgen", "status", "--check");
  exits(0, "npx", "petgen", "remove");
  assert.equal(read("opencode.jsonc"), original);
});

test("signals pass both ways", async () => {
  enterProject(...both);
  for (const [signal, word] of Object.entries({ SIGTERM: /terminated/, SIGINT: /interrupt/, SIGHUP: /hangup/ })) {
    const { launcher, ended, stderr } = await startWaiting();
    launcher.kill(signal);
    assert.deepEqual(await ended, [1, null]);
    assert.match(await stderr, word);
  }

  const { binary, ended } = await startWaiting();
  process.kill(binary, "SIGKILL");
  assert.deepEqual(await ended, [null, "SIGKILL"]);

  // The launcher listens for SIGPIPE but not for SIGKILL, so it must stop listening to end by this one.
  const piped = spawn("node_modules/.bin/petgen", ["list"]);
  piped.stdout.destroy();
  assert.deepEqual(await once(piped, "exit"), [null, "SIGPIPE"]);
  assert.equal(read("opencode.jsonc"), original);
});

test("a missing platform package is named", () => {
  enterProject(tarball("petgen"));
  assert.match(exits(1, "npx", "petgen", "version"), new RegExp(`^petgen: the package @petgen/${here}@.* is not installed`));
});

test("a tool that depends on petgen installs its own generator", () => {
  process.chdir(os.tmpdir());
  fs.cpSync(path.join(__dirname, "tool"), "tool", { recursive: true });
  exits(0, "npm", "pkg", "set", `dependencies.petgen=${version}`, "--prefix", "tool");
  exits(0, "npm", "pack", "./tool");
  enterProject(...both, path.resolve("acme-tool-1.0.0.tgz"));
  exits(3, "npx", "acme-tool", "generate", "--check");
  exits(0, "npx", "acme-tool", "generate");
  assert.ok(read("opencode.jsonc").includes('["acme-tool", "mcp"]'));
  exits(0, "npx", "acme-tool", "status", "--check");
  exits(0, "npx", "acme-tool", "remove");
  assert.equal(read("opencode.jsonc"), original);
});
