package stamp

import (
	"reflect"
	"strings"
	"testing"
)

func TestAnyEditButLineEndsBreaksTheStamp(t *testing.T) {
	origin := Stamp{"gen", map[string][]string{"p": {"--> */ \n\u2028 sha256:"}}}
	for _, c := range []struct{ name, body, start string }{
		{"a.js", "one\ntwo\n", "// petgen: "},
		{"a.md", "one\n", "<!-- petgen: "},
		{"a.md", "---\none: 1\n---\n", "---\n# petgen: "},
		{"a.sh", "#!/bin/sh\none\n", "#!/bin/sh\n# petgen: "},
	} {
		file, err := origin.Add(c.name, c.body)
		addedLines := strings.Count(file, "\n") - strings.Count(c.body, "\n")
		if err != nil || !strings.HasPrefix(file, c.start) || addedLines != 1 || strings.Contains(file, "--> */") {
			t.Fatalf("%q, %v", file, err)
		}
		for variant, want := range map[string]bool{
			file: true,
			"\ufeff" + strings.ReplaceAll(file, "\n", "\r\n"): true,
			file + "\n":                             false,
			"mine\n" + file:                         false,
			strings.Replace(file, "one", "1", 1):    false,
			strings.Replace(file, "*/", "", 1):      false,
			strings.Replace(file, "pet", " pet", 1): false,
		} {
			if got, intact := Read(variant); intact != want || got.Generator != "gen" || want && !reflect.DeepEqual(got, origin) {
				t.Errorf("%q: %v, intact = %v", variant, got, intact)
			}
		}
	}
}

func TestOnlyFrontMatterMayGainBlankLines(t *testing.T) {
	file, err := Stamp{Generator: "gen"}.Add("a.md", "---\none: 1\n---\ntwo\nthree\n---\n")
	if err != nil {
		t.Fatal(err)
	}
	for variant, want := range map[string]bool{
		strings.Replace(file, "\n", "\r\n\r\n", 3):         true,
		strings.Replace(file, "two\n", "two\n\n", 1):       false,
		strings.Replace(file, "one: 1\n", "one: 2\n\n", 1): false,
	} {
		if _, intact := Read(variant); intact != want || Unchanged(variant, file) != want {
			t.Errorf("%q: intact = %v, want %v", variant, intact, want)
		}
	}
}
