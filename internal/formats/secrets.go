package formats

import (
	"errors"
	"fmt"
	"path"

	"petgen/internal/frontmatter"
	"petgen/internal/item"
)

// ErrSecret is in the reason of one of the user's own items that holds a secret.
var ErrSecret = errors.New("it holds a value that may be a secret, which petgen never copies")

func errHoldsSecret(file, reference string) error {
	return fmt.Errorf("%w; write a reference such as %s in its place in %s", ErrSecret, reference, path.Base(file))
}

// unlessSecret returns a team's skill or command as broken if a hook in its front matter holds a secret, since a copy would have that hook too.
// A subagent's copies have no hooks.
func (p *Package) unlessSecret(e Entry, read item.Item) item.Item {
	if !p.isOwn && !p.isSetup {
		return read
	}
	switch read := read.(type) {
	case item.Command:
		if hasSecretHook(frontmatter.Parse(read.Text)) {
			return item.Broken{Of: e.Label, Reason: errHoldsSecret(e.Path, "$TOKEN")}
		}
	case item.Skill:
		for _, f := range read.Files {
			if !item.IsSkillFile(f) {
				continue
			}
			if _, doc := item.MendSkill(f.Content, read.Name); hasSecretHook(doc) {
				return item.Broken{Of: e.Label, Reason: errHoldsSecret(f.Path, "$TOKEN")}
			}
		}
	}
	return read
}

func hasSecretHook(doc frontmatter.Document) bool {
	for _, event := range doc.Value("hooks").Children {
		for handler := range event.Descend() {
			if hook, _ := hookOf(event.Key, handler); len(hook.Secrets()) > 0 { // a node that is no hook gives an empty one, with no secret
				return true
			}
		}
	}
	return false
}
