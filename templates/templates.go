// Package templates holds the built-in generators: a folder each, with a manifest.jsonc and *.tmpl files.
package templates

import "embed"

// FS has one folder for each generator.
//
//go:embed */*
var FS embed.FS
