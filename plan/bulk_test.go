package plan

import (
	"fmt"
	"strings"
	"testing"

	"petgen/plan/jsonc"
)

// oneFile is the Layout of a host whose only config has that path.
type oneFile string

func (l oneFile) Title() string                    { return string(l) }
func (l oneFile) Configs() []string                { return []string{string(l)} }
func (oneFile) OnlyLast() bool                     { return false }
func (l oneFile) NewConfig() (path, text string)   { return string(l), "{}\n" }
func (oneFile) Parse(src string) (Document, error) { return jsonc.Dialect{}.Parse(src) }
func (oneFile) Check(Document) error               { return nil }

func TestManyValuesInAConfigThatTwoHostsReachByDifferentPaths(t *testing.T) {
	var pieces []Piece
	for _, path := range []oneFile{"config.json", "link.json"} {
		for i := range 2 * fewValues {
			key := fmt.Sprint("server", i)
			p := Piece{Name: key, Kind: Member, Host: string(path), Layout: path, In: []string{"servers"}, Key: key}
			p.Want = &Content{Value: jsonc.NewString("ours")}
			p.Memory = new(p.Remember())
			pieces = append(pieces, p)
		}
	}
	edited := func(src string, edit func(*Snapshot, *Unit) error) string {
		t.Helper()
		s := NewSnapshot(func(string) File { return File{Exists: true, Text: src, Real: "/config.json"} })
		if err := edit(s, s.Unit("g", "", pieces)); err != nil {
			t.Fatal(err)
		}
		return s.Changes()[0].After.Text
	}

	const original = "{\n  \"theme\": \"dark\"\n}\n"
	installed := edited(original, func(s *Snapshot, u *Unit) error { return s.Install(u) })
	if strings.Count(installed, "ours") != 2*fewValues {
		t.Errorf("each value should stand once:\n%s", installed)
	}
	if removed := edited(installed, func(s *Snapshot, u *Unit) error { return s.Remove(false, u) }); removed != original {
		t.Errorf("remove left:\n%s", removed)
	}
}
