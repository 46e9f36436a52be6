package speech

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"strings"
	"testing"
	"unicode"
)

func verdict(message string) string {
	if reason, ok := errors.AsType[Reason](Validate(message)); ok {
		return string(reason)
	}
	return "ok"
}

// In the cases, want is model-labelled, and hook is the measured verdict of OpenPets' own validator.
func TestRecordedCases(t *testing.T) {
	data, err := os.ReadFile("../testdata/speech-cases.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(data) {
		var c struct{ Message, Want, Hook string }
		if err := json.Unmarshal(line, &c); err != nil {
			t.Fatal(err)
		}
		got := verdict(c.Message)
		if got != c.Want || c.Hook == "reject" && got == "ok" {
			t.Errorf("%q: got %s, want %s (hook: %s)", c.Message, got, c.Want, c.Hook)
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
		if got := verdict(message); got != want {
			t.Errorf("%q: got %s, want %s", message, got, want)
		}
	}
}

func TestEveryPhraseCanBePickedAndIsValid(t *testing.T) {
	for _, category := range Categories() {
		seen := map[string]bool{}
		for i := range 12 {
			phrase, err := Pick(category, func(n int) int { return i % n })
			if err != nil || Validate(phrase) != nil || !unicode.IsUpper(rune(phrase[0])) {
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
