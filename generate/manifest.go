package generate

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"petgen/internal/safepath"
	"petgen/internal/text"
	"petgen/plan"
	"petgen/plan/jsonc"
)

const manifestName = "manifest.jsonc"

// Load reads a generator. read returns a file of its folder; dir is that folder as errors should name it.
// It cannot copy a folder; LoadFS can.
func Load(dir string, read func(name string) (string, error)) (*Generator, error) {
	return loadFrom(dir, readFunc(read))
}

// LoadFS reads the generator at the top of a file system, such as an embed.FS. dir is its name in errors.
func LoadFS(dir string, files fs.FS) (*Generator, error) {
	return loadFrom(dir, newFolder(files))
}

func loadFrom(dir string, from folder) (*Generator, error) {
	manifest := path.Join(dir, manifestName)
	file, err := from.read(manifestName)
	if err != nil {
		return nil, text.InFile(manifest, err)
	}
	doc, err := jsonc.Parse(file.Content)
	if err != nil {
		return nil, text.InFile(manifest, err)
	}
	g := &Generator{manifest: manifest, Tools: map[string][]string{}, inputs: []string{manifestName}, templates: newTemplateSet()}
	l := &loader{g: g, dir: dir, folder: from}
	root := (&reading{doc: doc}).object(doc.Root)
	l.manifest(root)
	if fault, ok := errors.AsType[*text.Error](root.err); ok && fault.File != "" {
		return nil, fault
	}
	if root.err != nil {
		return nil, text.InFile(manifest, root.err)
	}
	for _, t := range l.templates {
		if _, err := g.templates.New(t.name).Parse(text.Normalize(t.src)); err != nil {
			return nil, templateError(err)
		}
	}
	return g, nil
}

// loader fills a generator from its manifest, and gathers the templates to parse once that has no mistake.
type loader struct {
	g         *Generator
	dir       string
	folder    folder
	templates []templateFile
}

type templateFile struct{ name, src string }

func (l *loader) manifest(f *fields) {
	format := f.get("format")
	if format.Is(jsonc.Scalar) {
		l.g.format = map[string]int{"1": 1, "2": 2}[format.Text]
	}
	f.check(format != nil, "format", `is required; write "format": 2`)
	f.check(l.g.format != 0, "format", "must be 1 or 2; a higher one needs a newer petgen")
	l.g.Name = f.name()
	l.g.Description = f.text("description")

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
		if l.g.format == 1 {
			l.g.entries = append(l.g.entries, l.entryOfFormat1(object))
		} else {
			l.g.entries = append(l.g.entries, l.entryOfFormat2(object)...)
		}
	}
	f.done()
	f.check(len(l.g.entries) > 0, "entries", "must hold at least one entry")
	f.check(l.g.Identity() == nil || !slices.ContainsFunc(l.g.entries, func(e entry) bool {
		return e.Kind != plan.Element && !e.isHandler && !strings.Contains(e.Key+e.File+e.config+e.Markers.Start, plan.Instance)
	}), "entries", "must each have "+plan.Instance+" in their key, file or start, so that instances stay apart")
}

// template reads a template file, and returns its name in the set.
func (l *loader) template(f *fields, key, file string) string {
	f.check(safepath.Check(file) == nil, key, "must name a file inside the generator's folder")
	if f.err != nil {
		return ""
	}
	src, err := l.folder.read(file)
	f.check(err == nil, key, fmt.Sprintf("names %s, which cannot be read: %v", file, err))
	name := path.Join(l.dir, file)
	l.g.inputs = append(l.g.inputs, file)
	if !slices.ContainsFunc(l.templates, func(t templateFile) bool { return t.name == name }) {
		l.templates = append(l.templates, templateFile{name, src.Content})
	}
	return name
}
