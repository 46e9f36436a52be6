// Package realpath resolves the links in a path, Windows' junctions among them.
package realpath
