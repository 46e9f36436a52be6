"use strict";

const { spawn } = require("node:child_process");
const { constants } = require("node:os");
const { optionalDependencies, version } = require("./package.json");

const windows = process.platform === "win32";
// Node.js ignores SIGPIPE and debugs on SIGUSR1, unless they have had a listener.
const signals = windows ? ["SIGINT", "SIGBREAK"] : ["SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM", "SIGPIPE", "SIGUSR1", "SIGUSR2"];

function fail(message) {
  console.error(`petgen: ${message}`);
  process.exit(1);
}

function findBinary() {
  const platform = `${process.platform}-${process.arch}`;
  const name = `@petgen/${platform}`;
  if (!(name in optionalDependencies)) {
    fail(`there is no binary for ${platform}; build petgen from its source with Go`);
  }
  try {
    return require.resolve(`${name}/${windows ? "petgen.exe" : "petgen"}`);
  } catch {
    fail(
      `the package ${name}@${version}, which holds the binary for this platform, is not installed.\n` +
        "Install again on this machine, without --omit=optional. If petgen came from a tarball, install that package's tarball too.",
    );
  }
}

// run hands this process over to petgen: the process ends when petgen does, and in the same way.
function run(args) {
  const binary = findBinary();
  const forward = (signal) => {
    // A Windows console tells the binary itself, and kill would end it in the middle of a write.
    if (!windows) child.kill(signal);
  };
  // Listening comes first, or an early signal would end the launcher and leave the binary running.
  for (const signal of signals) process.on(signal, forward);

  const child = spawn(binary, args, { stdio: "inherit" });
  child.on("error", (error) => fail(`cannot run ${binary}: ${error.code}`));
  child.on("exit", (code, signal) => {
    if (!signal) process.exit(code);
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
    // A container's first process survives its own signal, so it reports it as a shell would.
    process.exit(128 + constants.signals[signal]);
  });
}

module.exports = { run };
