package cli

import (
	"fmt"
	"strings"
	"testing"

	"petgen/generate"
)

func TestNoGeneratorCanTakeOneOfOurFlags(t *testing.T) {
	_, flags := (&session{}).commands()
	for _, flag := range flags {
		for _, name := range flag.Names() {
			_, err := generate.Load("gen", func(string) (string, error) {
				return fmt.Sprintf(`{"format": 1, "name": "g", "parameters": [{"name": %q}]}`, name), nil
			})
			if err == nil || !strings.Contains(err.Error(), `: "name" `) {
				t.Errorf("--%s: %v", name, err)
			}
		}
	}
}
