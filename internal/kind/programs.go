package kind

import (
	"encoding/json"
	"strings"
)

// ProgramsOf returns those that the adapter looks for on PATH when it runs a hook's definition on a system.
// isDefinition is false for any other file.
func ProgramsOf(file, goos string) (programs []string, isDefinition bool) {
	_, code, _ := strings.Cut(file, "\nmodule.exports = ")
	var def definition
	if json.NewDecoder(strings.NewReader(code)).Decode(&def) != nil || def.Event == "" && def.Input == "" {
		return nil, false
	}
	switch {
	case len(def.Run) > 0:
		return def.Run[:1], true
	case def.Command != "" && def.Shell != "powershell" && goos != "windows": // on Windows it knows where Git keeps bash
		return []string{"bash"}, true
	}
	return nil, true
}
