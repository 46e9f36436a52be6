package doctor

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/afero"

	"petgen/plan"
	"petgen/plan/jsonc"
	"petgen/plan/opencode"
)

// definition is one of the places whose settings add up to an agent.
type definition struct {
	name    string
	file    string
	line    int
	node    *jsonc.Node
	v2Shape bool
	last    bool   // OpenCode 1 applies it after all others
	rivals  string // of the definitions that share this, OpenCode takes only one
}

// noteInlineAgents adds the definitions of a config, in the order in which OpenCode 2 lets them replace each other.
func (r configReader) noteInlineAgents(source *opencode.Source) {
	doc := r.filled[source]
	for _, key := range []string{"agent", "mode", "agents"} {
		for _, n := range opencode.Members(doc.Root.Get(key)) {
			d := definition{name: n.Key, file: source.Path, line: doc.Line(n), node: n, v2Shape: key == "agents"}
			if r.version == opencode.V2 {
				d.rivals = source.Path
			} else {
				d.last = key == "mode"
			}
			if !r.dropped[n] {
				r.agents = append(r.agents, d)
			}
		}
	}
}

// readAgentFiles checks and notes the agents of a config folder.
func (r configReader) readAgentFiles(folder string) {
	for _, kind := range []string{"agent", "mode"} {
		for _, dir := range []string{filepath.Join(folder, kind), filepath.Join(folder, kind+"s")} {
			for _, file := range r.markdownFiles(dir, nil) {
				name := filepath.ToSlash(strings.TrimSuffix(file[len(dir)+1:], ".md"))
				if kind == "mode" && strings.Contains(name, "/") {
					continue
				}
				d := definition{name: name, file: file, line: 1}
				if r.version == opencode.V1 {
					d.rivals = filepath.Join(folder, kind)
				}
				r.readAgentFile(d, kind == "mode")
			}
		}
	}
}

// markdownFiles follows links, as OpenCode does. above holds the folders that led here, so that a circle of links ends.
func (r configReader) markdownFiles(dir string, above []fs.FileInfo) []string {
	info, err := r.disk.Stat(dir)
	if err != nil || !info.IsDir() || slices.ContainsFunc(above, func(other fs.FileInfo) bool { return os.SameFile(info, other) }) {
		return nil
	}
	children, err := afero.ReadDir(r.disk, dir)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		r.addUnreadable(dir, failure.Err)
	}
	var files []string
	for _, child := range children {
		name := filepath.Join(dir, child.Name())
		if strings.HasSuffix(name, ".md") && !child.IsDir() {
			files = append(files, name)
		} else {
			files = append(files, r.markdownFiles(name, append(above, info))...)
		}
	}
	return files
}

func (r configReader) readAgentFile(d definition, isMode bool) {
	content := r.readFile(d.file)
	if content == "" {
		return
	}
	r.agentFiles++
	front, err := parseFrontMatter(content)
	if err != nil {
		r.addFault(d.file, 1, opencode.Fault{Subject: "its front matter", Cause: err.Error(), Outcome: opencode.Drops})
		return
	}
	if name := front.root.Get("name"); r.version == opencode.V1 && name.Is(jsonc.String) {
		d.name = name.Text
	}
	// The file's body is the prompt, whatever the front matter says.
	front.root.Children = slices.DeleteFunc(front.root.Children, func(n *jsonc.Node) bool { return n.Key == "prompt" })
	front.root.Key = d.name
	faults := r.version.FrontMatterFaults(front.root)
	for _, fault := range faults {
		if isMode {
			fault.Outcome = opencode.Drops
		}
		r.addFault(d.file, front.lines[fault.Node], fault)
	}
	if len(faults) > 0 {
		return
	}
	d.node = front.root
	d.v2Shape = r.version == opencode.V2 && opencode.HasV2FrontMatter(front.root)
	for _, key := range []string{"tools", "permission", "permissions"} {
		if rules := front.root.Get(key); rules != nil {
			d.line = front.lines[rules]
		}
	}
	r.agents = append(r.agents, d)
}

// agentName returns the name of the agent that an entry defines, or "".
func agentName(e entry) string {
	if e.Kind != plan.Member && e.Kind != plan.WholeFile {
		return ""
	}
	return opencode.AgentIn(e.In, e.Key, e.File)
}

// agentNames lists the agents that the instance defines.
func (x layersExam) agentNames() []string {
	var names []string
	for _, e := range entriesOf(x.generator, x.instance) {
		if name := agentName(e); name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// isOurs reports whether the generator wrote a definition.
func (v *view) isOurs(d definition) bool {
	return slices.ContainsFunc(entriesOf(v.generator, v.instance), func(e entry) bool {
		if agentName(e) != d.name {
			return false
		}
		if !e.InConfig() {
			return slices.Contains(v.files(e), d.file)
		}
		return slices.ContainsFunc(v.claims(e), func(c claim) bool { return c.place.Ours && v.filledMember(c.Claim) == d.node })
	})
}
