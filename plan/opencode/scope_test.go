package opencode

import (
	"slices"
	"testing"
)

func TestGlobalScope(t *testing.T) {
	for want, env := range map[string]Env{
		"/home/a b/.config/opencode/x.md":    {Home: "/home/a b"},
		"/x d g/opencode/x.md":               {Home: "/home/a", XDGConfigHome: "/x d g/"},
		"/home/a/.config/opencode/x.md":      {Home: "/home/a", XDGConfigHome: "relative, and so ignored"},
		"/my config/x.md":                    {Home: "/home/a", XDGConfigHome: "/xdg", ConfigDir: "/my config/"},
		"/no/home/x.md":                      {ConfigDir: "/no/home"},
		`C:\Users\A B\.config\opencode\x.md`: {Platform: Windows, Home: `C:\Users\A B`},
		`D:\x d g\opencode\x.md`:             {Platform: Windows, Home: `C:\Users\A`, XDGConfigHome: `D:/x d g`},
		`\\server\share\my config\x.md`:      {Platform: Windows, Home: `C:\Users\A`, ConfigDir: `\\server\share\my config\`},
	} {
		scope, err := GlobalScope(env)
		if got := scope.Reference(".opencode/x.md"); err != nil || got != want {
			t.Errorf("%+v: got %s, %v; want %s", env, got, err, want)
		}
		if got := scope.Configs(); !slices.Equal(got, []string{"config.json", "opencode.json", "opencode.jsonc"}) {
			t.Errorf("configs: %q", got)
		}
	}
	if _, err := GlobalScope(Env{}); err == nil {
		t.Error("found a global folder with no HOME")
	}
}

func TestRefers(t *testing.T) {
	posix := ProjectScope(Env{Home: "/home/a"}, "/home/a/my project")
	windows := ProjectScope(Env{Platform: Windows, Home: `C:\Users\A`}, `C:\a b`)
	global, _ := GlobalScope(Env{Home: "/home/a"})
	for _, c := range []struct {
		scope     Scope
		reference string
		want      bool
	}{
		{posix, "./.opencode/x.md", true},
		{posix, `.opencode\x.md`, true},
		{posix, "~/my project/.opencode/x.md", true},
		{posix, "/home/a/my project/.opencode/x.md", true},
		{posix, ".opencode/X.md", false},
		{posix, "../.opencode/x.md", false},
		{windows, `c:/A B/.opencode\X.md`, true},
		{windows, `D:\a b\.opencode\x.md`, false},
		{global, "~/.config/opencode/x.md", true},
		{global, ".opencode/x.md", false},
		{global, "x.md", false},
	} {
		if got := c.scope.Refers(c.reference, ".opencode/x.md"); got != c.want {
			t.Errorf("%s in %s: got %v", c.reference, c.scope.Root, got)
		}
	}
}
