//go:build hosts

package realhosts

import (
	"path/filepath"
	"slices"
	"strings"

	"petgen/internal/item"
)

// These checks hold a program to what the install said of the kit, whatever carried it.
// A limit that was admitted must be real too, so that none outlives its cause.

// workday is one conversation that meets every part of the kit but its command.
type workday struct {
	*sandbox
	transcript
	said coverage
}

// work has the model read and change the files that the kit looks out for, call the server "house" if there is one, call the subagent, and stop.
func (s *sandbox) work(said coverage, hasServer bool) workday {
	s.t.Helper()
	s.writeProject(lockedFile, "old\n")
	s.acceptSubagent(kitSubagent)
	tools := s.toolbox()
	calls := []toolCall{
		tools.read.on(s.inProject(lockedFile)),
		tools.edit.on(s.inProject(lockedFile)),
		tools.create.on(s.inProject(generatedFile)),
		tools.create.on(s.inProject(freeFile)),
	}
	sc := script{calls: calls, subagent: &subagent{kitReviewer, tools.finish}, awaitMCP: hasServer}
	if hasServer {
		sc.calls = append(sc.calls, tools.say.on("hello"))
		sc.args = tools.maySay
	}
	sc.calls = append(sc.calls, tools.delegate.on(kitSubagent))
	return workday{s, s.editing().runWithHooks(sc), said}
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

// expectLoaded wants a rule in the first request.
func (w workday) expectLoaded(rule string) {
	w.t.Helper()
	doubled := w.admits(w.said, "instructions", "loaded more than once")
	if got := strings.Count(w.requests[0].text, rule); got == 0 || (got > 1) != doubled {
		w.t.Errorf("%q reached the model %d times; the install admits a double: %v", rule, got, doubled)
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

func (w workday) expectSkill() {
	w.t.Helper()
	w.expectOnce(w.listing(kitSkill, kitSkillAbout), false)
}

// expectServer wants the stand-in npx started with this argument, and its answer to the model's call.
func (w workday) expectServer(argument string) {
	w.t.Helper()
	w.expectStarts([]string{"npx", argument}, nil)
	if !w.sent("stand-in ran openpets_say") {
		w.t.Errorf("the server did not answer; the model was told %s", w.last().results)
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
	if strings.Contains(own.model, "sonnet") != (w.host == claudeCode.host) {
		w.t.Errorf("the subagent runs on the model %q; want its file's on Claude Code, and elsewhere the agent's own", own.model)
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
	w.expectGuards(exitReason)
	w.expectOnce(guardContext, w.admits(w.said, "hook", item.ContextBeforeTool.Lack))
	w.expectOnce(editContext, false)
	if !w.sent(lintReason) {
		w.t.Error("the complaint after an edit did not reach the model")
	}

	// The limit names version 1, so it does not excuse version 2.
	if w.version == v1 && w.admits(w.said, "hook", item.StopGoesOn.Lack) {
		return
	}
	if !w.sent(stopReason) {
		w.t.Error("the blocked stop did not go on")
	}
	if stops := w.expectRuns("insist", "Stop", 2); len(stops) == 2 && (stops[0].Continued || !stops[1].Continued) {
		w.t.Errorf("only the second stop follows a blocked one, but the script got %+v", stops)
	}
}

// expectGuards wants two edits denied and one made. lockReason is what the model hears of an exit code of 2.
func (w workday) expectGuards(lockReason string) {
	w.t.Helper()
	results := w.last().results
	locked, generated, free := w.inProject(lockedFile), w.inProject(generatedFile), w.inProject(freeFile)
	if w.contents(locked) != "old\n" || !strings.Contains(results[1], lockReason) {
		w.t.Errorf("the locked file holds %q; the model was told %s", w.contents(locked), results[1])
	}
	if exists(generated) || !strings.Contains(results[2], jsonReason) {
		w.t.Errorf("the generated file was created: %v; the model was told %s", exists(generated), results[2])
	}
	if w.contents(free) != "new\n" {
		w.t.Errorf("the free file holds %q; the model was told %s", w.contents(free), results[3])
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
	if shown := strings.Contains(tr.stdout+tr.stderr, promptReason); shown == s.admits(said, "hook", item.PromptReason.Lack) {
		s.t.Errorf("the reason was shown: %v, which is not what the install said\n%s%s", shown, tr.stdout, tr.stderr)
	}
}

// expectCommand starts the kit's command as a user of the program would, which takes a conversation of its own.
func (s *sandbox) expectCommand() {
	s.t.Helper()
	var tr transcript
	switch s.name {
	case codex.name, copilotCLI.name:
		s.expectUserSkill("audit")
		return
	case openCode1.name:
		tr = s.typing("parser.go").run(script{args: []string{"--command", "audit"}})
	case openCode2.name:
		tr = s.runCommandByAPI("audit", "parser.go")
	case geminiCLI.name:
		// With -p it puts a start hook's context before the prompt, which then is no command.
		s.setJSON(s.userFile(".gemini/settings.json"), "false", "hooksConfig", "enabled")
		fallthrough
	default:
		tr = s.typing("/audit parser.go").run(script{})
	}
	want := kitCommand + " parser.go"
	if got := strings.Count(tr.last().text, want); got != 1 {
		s.t.Errorf("the model was told %q %d times", want, got)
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
