// Command petgen merges generated entries into an OpenCode config. It changes only what it owns, and can take it back.
package main

import (
	"os"

	"petgen/internal/cli"
)

func main() { os.Exit(cli.Main()) }
