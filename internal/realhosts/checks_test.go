//go:build hosts

package realhosts

import (
	"path/filepath"
	"slices"
	"strings"
)

// These checks hold a program to what the install said of the kit, whatever carried it.
// A limit that was admitted must be real too, so that none outlives its cause.

// workday is one conversation that meets every part of the kit but its command.
type workday struct {
	*sandbox
	transcript
	said coverage
}

// work has the model read and change the files that the kit looks out for, call the subagent of this name, and stop.
func (s *sandbox) work(said coverage, name string) workday {
	s.t.Helper()
	s.writeProject(lockedFile, "old\n")
	s.acceptSubagent(name)
	tools := s.toolbox()
	calls := []toolCall{
		tools.read.on(s.inProject(lockedFile)),
		tools.edit.on(s.inProject(lockedFile)),
		tools.create.on(s.inProject(generatedFile)),
		tools.create.on(s.inProject(freeFile)),
		tools.delegate.on(name),
	}
	return workday{s, s.editing().runWithHooks(script{calls: calls, subagent: &subagent{kitReviewer, tools.finish}}), said}
}

// expectOnce wants the model to have been told a text once by the end, or never where the install admitted that.
func (w workday) expectOnce(text string, admitted bool) {
	w.t.Helper()
	want := 1
	if admitted {
		want = 0
	}
	if got := strings.Count(w.last().text, text); got != want {
		w.t.Errorf("the model was told %q %d times, want %d", text, got, want)
	}
}

func (w workday) expectRule() {
	w.t.Helper()
	doubled := w.admits(w.said, "instructions", "loaded from each of")
	if got := strings.Count(w.requests[0].text, kitRule); got == 0 || (got > 1) != doubled {
		w.t.Errorf("the rule reached the model %d times; the install admits a double: %v", got, doubled)
	}
}

func (w workday) expectScopedRule() {
	w.t.Helper()
	first := w.requests[0].text
	if strings.Contains(first, kitScopedRule) {
		w.t.Error("the scoped rule's text is in the first request")
	}
	pointed := w.admits(w.said, "instructions", "cannot scope a rule")
	w.expectOnce(kitScopedRule, pointed)
	if !pointed {
		return
	}
	_, rest, _ := strings.Cut(first, "`src/*.{ts,tsx}`, read and follow `")
	file, _, _ := strings.Cut(rest, "`")
	if !filepath.IsAbs(file) {
		file = filepath.Join(w.project, file)
	}
	if rest == "" || !strings.Contains(w.contents(file), kitScopedRule) {
		w.t.Errorf("the model was not pointed to the scoped rule, but to %q", file)
	}
}

func (w workday) expectSubagent() {
	w.t.Helper()
	if len(w.asides) == 0 {
		w.t.Fatalf("the subagent never ran; the model was told %s", w.last().results)
	}
	own, tools := w.asides[0], w.toolbox()
	if !slices.Contains(own.tools, tools.read.name) {
		w.t.Errorf("the subagent cannot read: it has %q", own.tools)
	}
	writes := slices.ContainsFunc(own.tools, func(tool string) bool { return slices.Contains(tools.writers, tool) })
	admitted := w.admits(w.said, "subagent", "cannot enforce")
	if writes != admitted || admitted && !strings.Contains(own.text, "Do not create, change or delete any file.") {
		w.t.Errorf("the subagent has %q; the install admits that its list is not enforced: %v", own.tools, admitted)
	}
	if inherits := w.admits(w.said, "subagent", "own model"); strings.Contains(own.model, "sonnet") == inherits {
		w.t.Errorf("the subagent runs on the model %q; the install admits that it is the agent's own: %v", own.model, inherits)
	}
	if strings.Contains(own.body, `"color"`) {
		w.t.Error("the subagent's colour was sent to the model's API")
	}
}

// expectHooks counts each script's runs, so it also shows that the subagent's session reran none of them.
func (w workday) expectHooks() {
	w.t.Helper()
	w.expectRuns("greet", "SessionStart", 1)
	w.expectOnce(startContext, false)
	if prompts := w.expectRuns("screen", "UserPromptSubmit", 1); len(prompts) > 0 && strings.TrimSpace(prompts[0].Prompt) != "go" {
		w.t.Errorf("the script got the prompt %q", prompts[0].Prompt)
	}
	w.expectOnce(promptContext, false)
	w.expectEdits()

	// The limit names version 1, so it does not excuse version 2.
	if w.version == v1 && w.admits(w.said, "hook", "version 1, a blocked stop does not go on") {
		return
	}
	if !w.sent(stopReason) {
		w.t.Error("the blocked stop did not go on")
	}
	if stops := w.expectRuns("insist", "Stop", 2); len(stops) == 2 && (stops[0].Continued || !stops[1].Continued) {
		w.t.Errorf("only the second stop follows a blocked one, but the script got %+v", stops)
	}
}

func (w workday) expectEdits() {
	w.t.Helper()
	results := w.last().results
	locked, generated, free := w.inProject(lockedFile), w.inProject(generatedFile), w.inProject(freeFile)
	if w.contents(locked) != "old\n" || !strings.Contains(results[1], exitReason) {
		w.t.Errorf("the locked file holds %q; the model was told %s", w.contents(locked), results[1])
	}
	if exists(generated) || !strings.Contains(results[2], jsonReason) {
		w.t.Errorf("the generated file was created: %v; the model was told %s", exists(generated), results[2])
	}
	if !exists(free) {
		w.t.Errorf("the free file was not created; the model was told %s", results[3])
	}
	w.expectOnce(guardContext, w.admits(w.said, "hook", "context that it adds does not reach the model"))
	w.expectOnce(editContext, false)
	if !w.sent(lintReason) {
		w.t.Error("the complaint after an edit did not reach the model")
	}

	onLocked := hookInput{Event: "PreToolUse", Tool: "Edit", Change: change{File: locked, Old: "old", New: "new"}}
	onGenerated := hookInput{Event: "PreToolUse", Tool: "Write", Change: change{File: generated, Content: "new\n"}}
	onFree := hookInput{Event: "PreToolUse", Tool: "Write", Change: change{File: free, Content: "new\n"}}
	afterFree := hookInput{Event: "PostToolUse", Tool: "Write", Change: onFree.Change}
	// Some programs do not ask a second guard about a call that the first has denied.
	all := []hookInput{onLocked, onGenerated, onFree}
	w.expectInputs("lock", all, []hookInput{onLocked, onFree})
	w.expectInputs("deny", all, []hookInput{onGenerated, onFree})
	w.expectInputs("format", []hookInput{afterFree})
	w.expectInputs("lint", []hookInput{afterFree})
}

// expectInputs wants a script to have got one of these series.
func (s *sandbox) expectInputs(name string, allowed ...[]hookInput) {
	s.t.Helper()
	got := s.hookInputs(name)
	if !slices.ContainsFunc(allowed, func(want []hookInput) bool { return slices.Equal(got, want) }) {
		s.t.Errorf("the script %s got\n%+v, want\n%+v", name, got, allowed[0])
	}
}

func (s *sandbox) inProject(rel string) string { return filepath.Join(s.project, rel) }

func (s *sandbox) expectRuns(name, event string, want int) []hookInput {
	s.t.Helper()
	inputs := s.hookInputs(name)
	if len(inputs) != want || slices.ContainsFunc(inputs, func(input hookInput) bool { return input.Event != event }) {
		s.t.Errorf("the script %s got %+v, want %d of %s", name, inputs, want, event)
	}
	return inputs
}

// expectBlockedPrompt takes a conversation of its own.
func (s *sandbox) expectBlockedPrompt(said coverage) {
	s.t.Helper()
	s.hookInputs("screen")
	tr := s.typing("hunter2").tryRun(s.withHooks(script{}))
	s.expectRuns("screen", "UserPromptSubmit", 1)
	if tr.sent("hunter2") {
		s.t.Error("the blocked prompt reached the model")
	}
	if shown := strings.Contains(tr.stdout+tr.stderr, promptReason); shown == s.admits(said, "hook", "the reason is not shown") {
		s.t.Errorf("the reason was shown: %v, which is not what the install said\n%s%s", shown, tr.stdout, tr.stderr)
	}
}

// expectUserSkill wants the kit's command within the user's reach, on Codex or Copilot CLI.
func (s *sandbox) expectUserSkill(name string) {
	s.t.Helper()
	if s.host == copilotCLI.host {
		// It expands /NAME only at a terminal.
		if list := s.own("skill", "list").stdout; strings.Count(list, kitCommandAbout) != 1 {
			s.t.Errorf("want the command once among the skills:\n%s", list)
		}
		return
	}
	if tr := s.typing("$" + name + " the parser").runWithHooks(script{}); !tr.sent(kitCommand) || !tr.sent("the parser") {
		s.t.Error("the command and what was typed did not both reach the model")
	}
}
