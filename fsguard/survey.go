package fsguard

import "github.com/spf13/afero"

// Survey makes reads quick by checking each folder once, until done is called or a run begins. It is for planning,
// which only decides what to ask for: a run checks every file and folder again before it changes it.
func (g *Guard) Survey() (done func()) {
	g.setSurvey(map[string]site{})
	return func() { g.setSurvey(nil) }
}

func (g *Guard) setSurvey(folders map[string]site) {
	g.surveyed = folders
	views := []afero.Fs{g.fs}
	for _, s := range g.above {
		views = append(views, s.fs)
	}
	for _, view := range views {
		if held, canHold := view.(*rootFs); canHold {
			held.hold(folders != nil)
		}
	}
}
