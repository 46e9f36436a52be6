package generate

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"petgen/internal/safepath"
	"petgen/internal/text"
	"petgen/plan"
	"petgen/plan/jsonc"
)

const (
	manifestName   = "manifest.jsonc"
	manifestFormat = "1"
)

// Load reads a generator. read returns a file of its folder; dir is that folder as errors should name it.
func Load(dir string, read func(name string) (string, error)) (*Generator, error) {
	manifest := path.Join(dir, manifestName)
	src, err := read(manifestName)
	if err != nil {
		return nil, text.InFile(manifest, err)
	}
	doc, err := jsonc.Parse(src)
	if err != nil {
		return nil, text.InFile(manifest, err)
	}
	l := &loader{g: &Generator{manifest: manifest, Tools: map[string][]string{}, templates: newTemplateSet()}, dir: dir, read: read}
	root := (&source{doc: doc}).object(doc.Root)
	l.manifest(root)
	if root.err != nil {
		return nil, text.InFile(manifest, root.err)
	}
	for _, t := range l.templates {
		if _, err := l.g.templates.New(t.name).Parse(text.Normalize(t.src)); err != nil {
			return nil, templateError(err)
		}
	}
	return l.g, nil
}

type loader struct {
	g         *Generator
	dir       string
	read      func(name string) (string, error)
	templates []templateFile
}

type templateFile struct{ name, src string }

func (l *loader) manifest(f *fields) {
	format := f.get("format")
	f.check(format.Is(jsonc.Scalar) && format.Text == manifestFormat, "format",
		"must be "+manifestFormat+"; a higher one needs a newer petgen")
	l.g.Name, l.g.Description = f.name("name"), f.text("description")

	parameters := f.objects("parameters")
	for _, object := range parameters {
		l.g.Parameters = append(l.g.Parameters, l.parameter(object))
	}
	for i, object := range parameters {
		l.checkReferences(object, l.g.Parameters[i])
	}
	for _, file := range f.texts("include") {
		l.template(f, "include", file)
	}
	for _, object := range f.objects("entries") {
		l.g.entries = append(l.g.entries, l.entry(object))
	}
	f.done()
	f.check(len(l.g.entries) > 0, "entries", "must hold at least one entry")
	f.check(l.g.Identity() == nil || !slices.ContainsFunc(l.g.entries, func(e entry) bool {
		return e.Kind != plan.Element && !strings.Contains(e.Key+e.File+e.Markers.Start, plan.Instance)
	}), "entries", "must each have "+plan.Instance+" in their key, file or start, so that instances stay apart")
}

// template reads a template file, and returns its name in the set.
func (l *loader) template(f *fields, key, file string) string {
	f.check(safepath.Check(file) == nil, key, "must name a file inside the generator's folder")
	if f.err != nil {
		return ""
	}
	src, err := l.read(file)
	f.check(err == nil, key, fmt.Sprintf("names %s, which cannot be read: %v", file, err))
	name := path.Join(l.dir, file)
	l.templates = append(l.templates, templateFile{name, src})
	return name
}
