package jsonc

// These names take no Dialect, and use OpenCode's.

var openCode = Dialect{Openers: []string{"{env:", "{file:"}}

// Parse reads src, with OpenCode's placeholders. Its errors have a line and column, and never quote the input.
func Parse(src string) (*Doc, error) { return openCode.Parse(src) }

// Inert escapes encoded JSON so that its strings stay text: OpenCode would substitute a plain {env: or {file: in them.
func Inert(encoded string) string { return openCode.Inert(encoded) }

// String returns the value as indented JSON, in which new strings stay text for OpenCode.
func (n *Node) String() string { return openCode.Print(n) }
