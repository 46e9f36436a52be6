//go:build released

package released

import (
	"path/filepath"
	"testing"
)

// release is a commit that users have, with what it added for them to rely on.
type release struct {
	commit    string
	program   program
	scenarios map[string]scenario
	setups    map[string]setup
}

// releases is in order of age. Each is held to the scenarios of those before it too, since it may have added to their JSON.
var releases = []release{
	{commit: "39211db", program: program{"outside", outsideOutput}, scenarios: openCodeScenarios},
	{commit: "fd78b9d", program: program{"installer", installerOutput}, scenarios: hostScenarios, setups: teamSetups},
}

// version returns the release's code, which TestMain has built.
func (r release) version() version {
	return version{r.commit, filepath.Join(work, r.commit, "source"), filepath.Join(work, r.commit, "petgen")}
}

func eachRelease(t *testing.T, test func(t *testing.T, r release)) {
	for _, r := range releases {
		t.Run(r.commit, func(t *testing.T) { test(t, r) })
	}
}
