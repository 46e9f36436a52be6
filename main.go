// Command petgen installs MCP servers, instructions, skills and hooks into coding agents' configs.
// It changes only what it owns, and can take it back.
package main

import (
	"os"

	"petgen/internal/cli"
)

func main() { os.Exit(cli.Main()) }
