package speech

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode"
)

func verdict(err error) string {
	if reason, ok := errors.AsType[Reason](err); ok {
		return string(reason)
	}
	return "ok"
}

// In the cases, want is model-labelled, and hook and mcp are the measured verdicts of OpenPets' two validators.
func TestRecordedCases(t *testing.T) {
	data, err := os.ReadFile("../testdata/speech-cases.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(data) {
		var c struct{ Message, Want, Hook, MCP string }
		if err := json.Unmarshal(line, &c); err != nil {
			t.Fatal(err)
		}
		got := verdict(Validate(c.Message))
		if got != c.Want || c.Hook == "reject" && got == "ok" {
			t.Errorf("%q: got %s, want %s (hook: %s)", c.Message, got, c.Want, c.Hook)
		}
		sayable := c.Want == "ok" && c.MCP == "accept"
		if err := ValidateSay(c.Message); (err == nil) != sayable {
			t.Errorf("%q: ValidateSay gave %v (want: %s, mcp: %s)", c.Message, err, c.Want, c.MCP)
		}
	}
}

func TestTextThatCouldLeakOrMislead(t *testing.T) {
	for message, want := range map[string]string{
		"token\u00a0= x":     "secret",
		"see\ufeff/etc":      "path",
		"see (/etc/passwd)":  "path",
		"at src\\main.go":    "path",
		"ftp://host":         "url",
		"turn \u202e around": "control",
		"caf\xe9":            "control",
		"\u200b":             "length",
		"Due 12/25/2026":     "ok",
		"Exported classes":   "ok",
		"1 < 2 and 3 > 2":    "ok",
	} {
		if got := verdict(Validate(message)); got != want {
			t.Errorf("%q: got %s, want %s", message, got, want)
		}
	}
}

func TestEveryPhraseCanBePickedAndIsValid(t *testing.T) {
	for _, category := range Categories() {
		seen := map[string]bool{}
		for i := range 12 {
			phrase, err := Pick(category, func(n int) int { return i % n })
			if err != nil || ValidateSay(phrase) != nil || !unicode.IsUpper(rune(phrase[0])) {
				t.Errorf("%s: %q, %v", category, phrase, err)
			}
			seen[phrase] = true
		}
		if len(seen) != len(phrases[category]) {
			t.Errorf("%s: picked %d phrases of %d", category, len(seen), len(phrases[category]))
		}
	}
}

func TestUnknownCategoryListsTheKnown(t *testing.T) {
	if _, err := Pick("nap", nil); err == nil || !strings.Contains(err.Error(), "thinking, success") {
		t.Errorf("got %v", err)
	}
}

func TestSayRejectsWhatOnlyTheToolRejects(t *testing.T) {
	for message, want := range map[string]string{
		"Fixed the tokenizer":  "secret",
		"Ask the SECRETARY":    "secret",
		"Rotated the API key":  "secret",
		"Renamed apikey":       "secret",
		"Passwords are hashed": "secret",
		"Read up on passwd":    "secret",
		"Due 12/25/2026":       "path",
		"Drive-C:\\ is full":   "path",
		"Done 24/7 and/or not": "ok",
		"The key to the API":   "ok",
	} {
		if err := Validate(message); err != nil {
			t.Errorf("%q: Validate gave %v", message, err)
		}
		err := ValidateSay(message)
		if got := verdict(err); got != want {
			t.Errorf("%q: got %s, want %s", message, got, want)
		}
		if err == nil {
			continue
		}
		advice := strings.TrimPrefix(err.Error(), want+": ")
		if !slices.Contains(SayRules(), advice) || slices.Contains(Rules(), advice) {
			t.Errorf("%q: %q is not one of the tool's own rules", message, advice)
		}
	}
}
