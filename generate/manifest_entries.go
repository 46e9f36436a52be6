package generate

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"petgen/internal/safepath"
	"petgen/plan"
	"petgen/plan/block"
	"petgen/plan/host"
	"petgen/plan/opencode"
	"petgen/plan/stamp"
)

func (l *loader) entryOfFormat1(f *fields) entry {
	e := entry{hosts: []string{host.OpenCode}}
	e.Name = f.name()
	e.Kind = oneOf(f, "kind", "", plan.Member, plan.Element, plan.Block, plan.WholeFile)
	f.check(e.Kind != "", "kind", "is required: member, element, block or file")
	e.Shape = oneOf(f, "shape", "", plan.V1, plan.V2)

	switch e.Kind {
	case plan.Member:
		e.In, e.Key = f.texts("in"), l.instanced(f, "key")
		if tools := f.texts("tools"); tools != nil {
			l.g.Tools[e.Name] = tools
		}
	case plan.Element:
		e.In, e.Resembles = f.texts("in"), f.regexp("resembles", "%s")
		f.check(len(e.In) > 0, "in", "is required")
		if f.get("file") != nil {
			e.File = l.file(f)
		}
	case plan.Block:
		e.File = l.file(f)
		e.Markers = l.markers(f)
	case plan.WholeFile:
		e.File = l.file(f)
		e.stamped = true
		f.check(stamp.Supports(e.File), "file", "must be of a type that has comments, such as .js, .ts, .md, .sh or .yaml")
	}
	if e.Kind != plan.Element || e.File == "" {
		e.template = l.template(f, "template", f.required("template"))
		if e.Kind != plan.WholeFile {
			e.Match = l.patterns(f)
		}
	}
	f.done()
	f.check(!e.InConfig() || e.File != "" || len(e.Match) > 0, "match", "is required, to tell this entry from other people's")
	f.check(!slices.ContainsFunc(l.g.entries, e.overlaps), "name", "takes the same place as an earlier entry")
	return e
}

func (e entry) overlaps(other entry) bool {
	switch {
	case e.InConfig() || other.InConfig():
		return e.Kind == plan.Member && other.Kind == plan.Member && e.In.Is(other.In) && e.Key == other.Key
	case e.Kind == plan.Block && other.Kind == plan.Block:
		return e.File == other.File && (e.Markers.Start == other.Markers.Start || e.Markers.End == other.Markers.End)
	}
	return e.File == other.File
}

// instanced reads a field that may hold the name of an instance.
func (l *loader) instanced(f *fields, key string) string {
	value := f.required(key)
	f.check(!strings.Contains(value, "{{"), key, "is no template; only "+plan.Instance+" is replaced in it")
	f.check(l.g.Identity() != nil || !strings.Contains(value, plan.Instance), key,
		"has "+plan.Instance+`, which needs a parameter of type "identity"`)
	return value
}

func (l *loader) file(f *fields) string {
	file := l.instanced(f, "file")
	err := safepath.Check(file)
	f.check(err == nil, "file", fmt.Sprint("is not allowed: ", err))
	f.check(!opencode.IsConfigName(strings.ToLower(path.Base(file))), "file", "is a config; edit it with a member or an element")
	return file
}

func (l *loader) markers(f *fields) block.Markers {
	markers := block.Markers{Start: l.marker(f, "start"), End: l.marker(f, "end")}
	f.check(markers.Start != markers.End, "end", `must differ from "start"`)
	return markers
}

func (l *loader) marker(f *fields, key string) string {
	marker := l.instanced(f, key)
	f.check(marker == strings.TrimSpace(marker) && !strings.ContainsAny(marker, "\r\n"), key, "must be one line, with no space at its ends")
	return marker
}

func (l *loader) patterns(f *fields) []*plan.Pattern {
	var patterns []*plan.Pattern
	for _, object := range f.objects("match") {
		value, sets := object.get("value"), object.values("sets", l.g)
		object.done()
		object.check(value != nil, "value", "is required")
		if f.err != nil {
			break
		}
		pattern, err := plan.ParsePattern(f.doc, value, func(name string) bool { return l.g.parameter(name) != nil })
		f.keep(err)
		if err == nil {
			pattern.Sets = sets
			patterns = append(patterns, pattern)
		}
	}
	return patterns
}
