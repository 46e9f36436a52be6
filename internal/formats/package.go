// Package formats reads what people already have: skills in any layout, Claude Code plugins and marketplaces, Agent Plugins,
// and agents' own files. Each gives neutral items, and nothing after this package knows the format.
//
// What it reads may be a stranger's. It runs nothing, and reaches nothing outside its Tree.
package formats

import (
	"cmp"
	"errors"
	"strings"

	"petgen/internal/item"
	"petgen/internal/source/tree"
)

// Package is a plugin, a repository's skills, or a team's own files.
type Package struct {
	// Name is "" where nothing in the source gives one.
	Name, Description string
	Entries           []Entry
	// Ignored names the parts that no item stands for.
	Ignored []string
	// Remarks are whole notes on what is not carried.
	Remarks []string
	// LastCopy is a file of instructions that holds petgen's copy of a root file that is gone. It is read as the source.
	LastCopy string
	// UnreadRoots names the root files that are there, and that "from" does not read. No copy of one is the last.
	UnreadRoots []item.Label

	tree *tree.Tree
	root string
	// hasManifest makes all below the root the package's own. Otherwise that may be any repository.
	hasManifest bool
	// isOwn marks files that stay where they are, and go on serving their own agents.
	isOwn bool
	// isSetup marks a repository that has just agents' own files, and rootFiles has those of its root instructions.
	isSetup   bool
	rootFiles []string
	// native has those of Ignored that Claude Code's own install gives, from marketplace if the plugin has one.
	native      []string
	marketplace string
	userConfig  userConfig
}

// Entry is one item as its source has it. A skill's files are read only once it is chosen.
type Entry struct {
	item.Label
	// Path is its file or folder in the Tree.
	Path        string
	Description string
	// Broken says why it cannot be installed anywhere.
	Broken error
	// IsPrivate marks one of the user's own items that git ignores.
	IsPrivate bool
	// Home is set for one of a team's own items.
	Home item.Home

	// isOneFile marks one that was read from another host's form, and whose text is all of it. isRewritten marks a skill whose text was changed so.
	isOneFile, isRewritten bool
	// importing is as in item.Instructions, and rawText has the imports as they were written.
	importing, rawText string
	// isInternal marks a skill that its repository keeps for its own maintainers.
	isInternal bool
	// isOnRequest marks an item that is taken only if a choice names it or its kind.
	isOnRequest bool
	// folderName is another name that a skill goes by, where its folder's differs from the one in its front matter.
	folderName string
	// keepsText marks a skill that is installed under its folder's name, and whose front matter stays as it is.
	keepsText bool
	// ignored has the files that stay behind in a private skill.
	ignored tree.Paths
	// OffBy and userOnly are as in item.Carried.
	OffBy    string
	userOnly bool
	limits   []string
	text     string // of its Markdown
	server   item.Server
	// serverKey is the server's name as its plugin writes it, which may not suit every agent.
	serverKey string
	// variables has those that stand for the plugin's settings in a server.
	variables []string
	hook      item.Hook
	deny      item.Deny
}

// Command returns the line that a hook runs, or "".
func (e Entry) Command() string { return e.hook.Command }

// Text returns that of its Markdown, in the neutral form.
func (e Entry) Text() string { return e.text }

// RawText is Text before any import was inlined.
func (e Entry) RawText() string { return cmp.Or(e.rawText, e.text) }

// IsForUserOnly holds for a command, and for a skill that only its user may start.
func (e Entry) IsForUserOnly() bool {
	return e.Kind == item.OfCommand || e.Kind == item.OfSkill && (e.userOnly || item.IsForUserOnly(e.text))
}

// GainsRights holds for a skill of another host's that has fields which only Claude Code acts on, and which its copies lack.
func (e Entry) GainsRights() bool { return e.isRewritten }

// IsIn reports whether a text has all of the entry's.
func (e Entry) IsIn(content string) bool {
	return strings.Contains(content, strings.TrimSpace(e.RawText()))
}

// Unreadable is the reason of an entry whose source is there, and cannot be read. Its copies stay as they are.
type Unreadable struct {
	error
	// HidesOthers means that the source may stand for any items of its kind, as a folder does.
	HidesOthers bool
}

// HidesOthers reports whether the entry cannot be read, and may stand for any items of its kind.
func (e Entry) HidesOthers() bool {
	cause, _ := errors.AsType[Unreadable](e.Broken)
	return cause.HidesOthers
}

// unreadable marks an error, and passes nil on.
func unreadable(err error, hidesOthers bool) error {
	if err == nil {
		return nil
	}
	return Unreadable{err, hidesOthers}
}
