package conform

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/txtar"

	"petgen/generate"
	"petgen/generate/install"
	"petgen/internal/text"
	"petgen/plan"
	"petgen/plan/host"
)

// A golden file is a txtar archive. The "> " lines of its comment are played on its before/ files, and the log and the
// after/ files are what came of that. A line "~ NAME" keeps the text of new files of that name out of it.
// In a file's text, ␍ is a CR, ␄ at the end means no final newline, and ␛ with two hex digits is that byte.

// maxShown is the size above which a golden file has a new file's hash in the place of its text.
const maxShown = 16 << 10

// Replay returns a golden file as it should be now. load gives the generator that a line names.
func Replay(ctx context.Context, golden string, load func(name string) (*generate.Generator, error)) (string, error) {
	stored := txtar.Parse([]byte(text.Normalize(golden)))
	fresh := &txtar.Archive{Comment: stored.Comment}
	before := files{}
	for _, file := range stored.Files {
		name, isInput := strings.CutPrefix(file.Name, "before/")
		if !isInput {
			continue
		}
		content, err := unescape(string(file.Data))
		if err != nil {
			return "", fmt.Errorf("%s: %w", file.Name, err)
		}
		before[name] = content
		fresh.Files = append(fresh.Files, file)
	}
	w, err := newWorld(before)
	if err != nil {
		return "", err
	}
	var log strings.Builder
	var brief []string
	for i, line := range slices.Collect(strings.Lines(string(stored.Comment))) {
		if command, is := strings.CutPrefix(line, "> "); is {
			play, err := w.step(command, load)
			if err != nil {
				return "", &text.Error{Line: i + 1, Cause: err.Error()}
			}
			log.WriteString(line)
			result, err := play(ctx)
			describe(&log, result, err)
		}
		if name, is := strings.CutPrefix(line, "~ "); is {
			brief = append(brief, strings.TrimSpace(name))
		}
	}
	if log.Len() == 0 {
		return "", errors.New(`it tests nothing; start it with a line such as "> generate NAME"`)
	}
	fresh.Files = append(fresh.Files, txtar.File{Name: "log", Data: []byte(log.String())})
	after := w.files()
	for _, name := range slices.Sorted(maps.Keys(after)) {
		old, existed := before[name]
		shown := escape(after[name])
		switch {
		case existed && old == after[name]:
			shown = "(unchanged)\n"
		case !existed && slices.Contains(brief, path.Base(name)):
			shown = "(created)\n"
		case !existed && (len(shown) > maxShown || strings.Contains("\n"+shown, "\n-- ")):
			shown = "(sha256 " + text.SHA256(after[name]) + ")\n"
		}
		fresh.Files = append(fresh.Files, txtar.File{Name: "after/" + name, Data: []byte(shown)})
	}
	return string(txtar.Format(fresh)), context.Cause(ctx)
}

func describe(log *strings.Builder, r install.Result, err error) {
	notes := r.Notes
	for _, unit := range r.Units {
		notes = append(notes, unit.Notes...)
		for _, f := range unit.Findings {
			if f.Host != host.OpenCode {
				f.Name = f.Host + " " + f.Name
			}
			if err == nil && (!r.Written || f.Reason != "") {
				fmt.Fprintln(log, strings.TrimSpace(fmt.Sprintf("%s %s %s:%d %s", f.Name, f.Status, f.File, f.Line, f.Reason)))
			}
		}
	}
	for _, c := range r.Changes {
		fmt.Fprintln(log, "wrote", c.Path)
	}
	for _, note := range notes {
		fmt.Fprintln(log, "note:", note)
	}
	if err != nil {
		fmt.Fprintln(log, "error:", err)
	}
}

func escape(content string) string {
	var escaped strings.Builder
	for i, r := range content {
		switch r {
		case '\r':
			escaped.WriteString("␍")
		case '\ufeff':
			escaped.WriteString("␛ef␛bb␛bf")
		case utf8.RuneError, 0:
			fmt.Fprintf(&escaped, "␛%02x", content[i])
		default:
			escaped.WriteRune(r)
		}
	}
	if !strings.HasSuffix(content, "\n") {
		escaped.WriteString("␄\n")
	}
	return escaped.String()
}

func unescape(escaped string) (string, error) {
	parts := strings.Split(strings.ReplaceAll(strings.TrimSuffix(escaped, "␄\n"), "␍", "\r"), "␛")
	for i, part := range parts[1:] {
		b, err := strconv.ParseUint(part[:min(2, len(part))], 16, 8)
		if err != nil || len(part) < 2 {
			return "", errors.New("␛ must be followed by two hex digits")
		}
		parts[i+1] = string([]byte{byte(b)}) + part[2:]
	}
	return strings.Join(parts, ""), nil
}

// FirstGolden returns the lines of a golden file for an author to start from: an install on the hosts that passed,
// in a project if any did there.
func FirstGolden(g *generate.Generator, flags plan.Values, verdicts []Verdict) string {
	hosts := map[bool][]string{}
	for _, v := range verdicts {
		if v.Err == nil && v.Skipped == "" {
			hosts[v.Global] = append(hosts[v.Global], v.Host)
		}
	}
	words := []string{">", "generate", g.Name}
	global := hosts[false] == nil
	if global {
		words = append(words, "global")
	}
	if g.Format() > 1 {
		words = append(words, "host="+strings.Join(hosts[global], ","))
	}
	for _, p := range g.Parameters {
		for _, value := range flags[p.Name] {
			if p.IsLiteralSecret(flags) {
				value = "sample"
			}
			word := p.Name + "=" + value
			if strings.ContainsFunc(word, unicode.IsSpace) {
				word = strconv.Quote(word)
			}
			words = append(words, word)
		}
	}
	// The lock names the generator's folder, which differs from one checkout to the next.
	return "The lines that start with > are played on the before/ files, if there are any. The rest is what came of that.\n" +
		strings.Join(words, " ") + "\n~ petgen.lock\n"
}
