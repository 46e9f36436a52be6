package plan

import "testing"

func TestHoldsLines(t *testing.T) {
	const lines = "Run the tests.\n"
	for src, want := range map[string]bool{
		"":                                      false,
		"Run the tests.":                        true,
		"\ufeffRun the tests.\r\n":              true,
		"# Rules\r\nRun the tests.\r\n":         true,
		"First: Run the tests.\n":               false,
		"Run the tests. Then commit.\n":         false,
		"First: Run the tests.\nRun the tests.": true,
	} {
		if got := HoldsLines(src, lines); got != want {
			t.Errorf("HoldsLines(%q) = %t", src, got)
		}
	}
	if HoldsLines("\n\n", "\n") {
		t.Error("a blank text stands nowhere")
	}
}
