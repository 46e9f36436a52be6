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
		if err != nil || !strings.HasPrefix(file, c.start) || strings.Count(file, "\n") != strings.Count(c.body, "\n")+1 || strings.Contains(file, "--> */") {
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
