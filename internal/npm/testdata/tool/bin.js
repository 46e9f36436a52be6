#!/usr/bin/env node
const path = require("node:path");

const [command = "generate", ...flags] = process.argv.slice(2);
require("petgen").run([command, path.join(__dirname, "generator"), ...flags]);
