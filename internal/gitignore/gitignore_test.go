package gitignore

import "testing"

func TestIgnores(t *testing.T) {
	const file = "a/build/b.md"
	for _, c := range []struct {
		top, inner string
		want       bool
	}{
		{"", "", false},
		{"build/\r\n", "", true},
		{"b.md/", "", false},
		{"/build", "", false},
		{"", "/build", true},
		{"a/*/b.md", "", true},
		{"a/*.md", "", false},
		{"**/build/*.md", "", true},
		{"a/**/build", "", true},
		{"a/**", "", true},
		{"a/build/b.md/**", "", false},
		{"[!a].md", "", true},
		{"# *.md\n\n[", "", false},
		{"*.md\n!b.md", "", false},
		{"*.md", "!b.md", false},
		{"build\n!b.md", "", true},
		{"a/*\n!a/build/", "", false},
	} {
		files := map[string]string{".gitignore": c.top, "a/.gitignore": c.inner}
		if got := Ignores(func(name string) string { return files[name] }, file); got != c.want {
			t.Errorf("%q, and %q in a: %v", c.top, c.inner, got)
		}
	}
}
