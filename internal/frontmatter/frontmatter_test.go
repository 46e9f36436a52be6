package frontmatter

import (
	"slices"
	"testing"
)

func TestWhatPeopleWriteReadsAsTheyMeantIt(t *testing.T) {
	for _, c := range []struct {
		file, description string
		loose             bool
	}{
		{"---\ndescription: Review\n---\nBody\n", "Review", false},
		{"---\r\ndescription: Review\r\n---\r\nBody\r\n", "Review", false},
		{"\ufeff---\ndescription: Review\n---\nBody\n", "Review", true},
		{"--- \ndescription: Review\n---\t\nBody\n", "Review", true},
		{"---\ndescription: Use when: asked\nname: a\n---\nBody\n", "Use when: asked", true},
		{"---\ndescription: Use when:\n  asked: twice\nname: a\n---\nBody\n", "Use when: asked: twice", true},
		{"---\ndescription: \"Say \"hi\" first\"\n---\nBody\n", `Say "hi" first`, true},
		{"---\ndescription: one\ndescription: two\n---\nBody\n", "two", true},
		{"---\ndescription: [file] [line]\n---\nBody\n", "[file] [line]", true},
		{"---\ndescription: [file]\n---\nBody\n", "[file]", false},
		{"---\n{description: Review}\n---\nBody\n", "Review", false},
		{"---\n---\nBody\n", "", false},
		{"Body\n", "", false},
	} {
		doc := Parse(c.file)
		if doc.Text("description") != c.description || doc.Loose != c.loose || doc.Body != "Body\n" {
			t.Errorf("%q: description %q, loose %v, body %q", c.file, doc.Text("description"), doc.Loose, doc.Body)
		}
		if again := Parse(doc.String()); again.Loose || again.Text("description") != c.description {
			t.Errorf("%q is written as %q", c.file, doc.String())
		}
	}
}

func TestAMistypedKeyIsNoPartOfTheName(t *testing.T) {
	for _, lines := range []string{"name: tidy\ndescription:Tidies", "name:\n  tidy\ndescription: a: b", "name: >-\n  tidy\ndescription: a: b"} {
		if got := Parse("---\n" + lines + "\n---\n").Text("name"); got != "tidy" {
			t.Errorf("%q: the name is %q", lines, got)
		}
	}
}

func TestALineThatIsNoFieldIsReported(t *testing.T) {
	for lines, want := range map[string][]string{
		"name: tidy\ndescription:Tidies":                       {"description:Tidies"},
		"first words\n\n# a comment\ndescription: a: b":        {"first words"},
		"name: tidy\ndescription: a: b\n  and\ntools:\n- Read": nil,
	} {
		if got := Parse("---\n" + lines + "\n---\n").Stray; !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", lines, got, want)
		}
	}
}

func TestEachFieldCanBeChangedWhateverStandsBetweenThem(t *testing.T) {
	for _, lines := range []string{
		"description: Tidies\n...\nname: old\nmodel: small",
		"description: Tidies\n--- # more\nname: old\nmodel: small",
		"description: Tidies\nname: old\nmodel: small\n...",
		"note: \"a\u2028b\"\ndescription: Tidies\nname: old\nmodel: small",
		"note: \"a\u0085b\"\ndescription: Tidies\nname: old\nmodel: small",
	} {
		written := Parse("---\n"+lines+"\n---\n").WithText("name", "new").Without("model").WithText("mode", "all").String()
		again := Parse(written)
		got := []string{again.Text("description"), again.Text("name"), again.Text("model"), again.Text("mode")}
		if again.Loose || !slices.Equal(got, []string{"Tidies", "new", "", "all"}) {
			t.Errorf("%q is written as %q", lines, written)
		}
	}
}

func TestLists(t *testing.T) {
	want := []string{"*.ts", "src/{a,b}/**"}
	for _, lines := range []string{
		`paths: "*.ts, src/{a,b}/**"`, `paths: *.ts, src/{a,b}/**`, `paths: ["*.ts", "src/{a,b}/**"]`, `paths: [*.ts, src/{a,b}/**]`,
		"paths:\n  - \"*.ts\"\n  - src/{a,b}/**", "paths:\n  - *.ts\n  - src/{a,b}/**",
	} {
		if got := Parse("---\n" + lines + "\n---\n").List("paths"); !slices.Equal(got, want) {
			t.Errorf("%s: %q", lines, got)
		}
	}
}

func FuzzFrontMatter(f *testing.F) {
	f.Add("---\nname: a\ndescription: b: c\ntools: [Read]\n---\nBody\n", "x: y")
	f.Add("---\nname: a\n...\n\"\n---\n", "x")
	f.Fuzz(func(t *testing.T, file, value string) {
		doc := Parse(file).WithText("added", value)
		again := Parse(doc.String())
		if again.Body != doc.Body || again.Text("added") != doc.Text("added") {
			t.Errorf("%q is written as %q", file, doc.String())
		}
	})
}
