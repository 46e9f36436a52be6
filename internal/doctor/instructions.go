package doctor

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"petgen/internal/text"
	"petgen/plan"
)

// checkInstructions asks whether a rule reaches the model, in full and once.
func (x hostExam) checkInstructions(u Installed, pieces []plan.Piece) []Check {
	var checks []Check
	for _, p := range pieces {
		if p.InConfig() {
			continue
		}
		if hidden := x.checkHidden(p.Path()); hidden != nil {
			return hidden
		}
		checks = append(checks, x.checkRoom(u, p)...)
		checks = append(checks, x.checkShadow(u, p)...)
	}
	if x.start.Forms().Rules.GlobalWins {
		return checks
	}
	return append(checks, x.checkOtherScope(u, pieces[0].Name)...)
}

// checkCopies looks for other hosts' copies of a rule that this one reads too. It is for a unit whose source is not at hand to tell.
func (x hostExam) checkCopies(u Installed, pieces []plan.Piece) []Check {
	files := slices.DeleteFunc(slices.Clone(u.Pieces), func(p plan.Piece) bool { return p.Name != pieces[0].Name || p.InConfig() })
	isScoped := slices.ContainsFunc(files, func(p plan.Piece) bool { return strings.HasPrefix(p.Path(), ".agents/") }) // so others have just a line
	if u.Global || isScoped {
		return nil
	}
	var checks []Check
	for _, other := range files {
		isSentAsOwn := slices.ContainsFunc(pieces, func(own plan.Piece) bool {
			return !own.InConfig() && (own.Path() == other.Path() || x.start.Forms().Rules.MergesEqual && x.start.Text(own.Path()) == x.start.Text(other.Path()))
		})
		if !isSentAsOwn && x.start.AlsoReads(other.Path()) {
			checks = append(checks, Check{
				Verdict: Info, Message: fmt.Sprintf("loaded twice: %s also reads the copy in %s", x.start.Title, other.Path()),
				cause: "loaded twice: the agent also reads another agent's copy",
			})
		}
	}
	return checks
}

func (x hostExam) checkHidden(file string) []Check {
	hider := x.start.Hider(file)
	fix := "merge that file into this one, and delete it"
	if x.start.AlsoReads(file) { // the team's files let it through, if only by an import
		hider = filepath.FromSlash(x.start.LocalHider(file))
		fix = "import this file in that one, with @ and its path"
	}
	if hider == "" || x.start.IsSameFile(hider, file) {
		return nil
	}
	return []Check{{Verdict: Fail, Message: "hidden: " + x.start.Title + " reads " + hider + " instead", Fix: fix}}
}

func (x hostExam) checkRoom(u Installed, p plan.Piece) []Check {
	content := x.start.Read(filepath.ToSlash(u.abs(p.Path()))).Text
	room, limited := x.start.Room(p.Path())
	isSent := p.Kind == plan.Block || p.Path() == x.start.Forms().Rules.Project
	if !limited || u.Global || !isSent || len(content) <= room {
		return nil
	}
	cut := text.ErrorAt(content, room, "").Line
	check := Check{Verdict: Warn, File: u.abs(p.Path()), Message: fmt.Sprintf("%s cuts this file off at line %d", x.start.Title, cut), Fix: "shorten it"}
	check.cause = fmt.Sprintf("%s cuts %s off at line %d", x.start.Title, p.Path(), cut)
	switch end := strings.Index(content, p.Markers.End); {
	case end < 0 || p.Markers.End == "": // the whole file is the rule
	case end > room:
		check.Verdict, check.Fix = Fail, "shorten the file, or move our block up"
		check.Message = fmt.Sprintf("cut off: %s stops reading at line %d", x.start.Title, cut)
	default:
		check.Message += ", after ours"
	}
	return []Check{check}
}

// checkShadow is for a host that sends only the global one of two rules with one name.
func (x hostExam) checkShadow(u Installed, p plan.Piece) []Check {
	if u.Global || p.Kind != plan.WholeFile || !x.start.Forms().Rules.GlobalWins {
		return nil
	}
	global := x.start.Env
	global.Global = true
	sites, _, err := x.start.Instructions(global, strings.TrimSuffix(path.Base(p.Path()), path.Ext(p.Path())))
	if err != nil {
		return nil
	}
	file := x.start.GlobalPath(sites[0].File)
	if !x.start.Read(file).Exists {
		return nil
	}
	check := Check{
		Verdict: Fail, Fix: "remove one of the two", cause: "shadowed: " + x.start.Title + " sends only the global rule of this name",
		Message: fmt.Sprintf("shadowed: %s sends only the global rule of this name, %s", x.start.Title, filepath.FromSlash(file)),
	}
	if x.start.Text(file) == x.start.Text(p.Path()) {
		check.Verdict, check.cause = Warn, check.cause+", which has the same text"
	}
	return []Check{check}
}
