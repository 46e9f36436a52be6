package formats

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"petgen/internal/item"
	"petgen/internal/source/tree"
	"petgen/plan/jsonc"
)

const (
	// MarketplaceFile is where a source lists its plugins.
	MarketplaceFile = ".claude-plugin/marketplace.json"
	pluginFile      = ".claude-plugin/plugin.json"
)

// Offer is one package of a source.
type Offer struct {
	// Name is that of its entry in a marketplace, or "" where the source is one package.
	Name, Description string
	// Remote is set for an entry that lies in another repository.
	Remote *Remote
	// Broken says why an entry cannot be read.
	Broken error

	tree        *tree.Tree
	root        string
	entry       *manifest
	marketplace string
	// isRootPlugin marks an entry with the name of the plugin at the source's root.
	isRootPlugin bool
}

// Remote is a folder of a repository, at a commit or else at a ref, which may be "".
type Remote struct{ Address, Ref, Commit, Folder string }

// Offers returns what a source holds, by the first format that gives anything.
func Offers(t *tree.Tree) ([]Offer, error) {
	t.Private = t.FindIgnored(".", ".")
	market, err := readManifest(t, MarketplaceFile)
	if err != nil {
		return nil, cmp.Or(t.Err(), err)
	}
	if market == nil {
		return []Offer{{tree: t, root: "."}}, t.Err()
	}
	plugins := market.Get("plugins")
	if !plugins.Is(jsonc.Array) {
		return nil, market.errorAt(cmp.Or(plugins, market.Node), `"plugins" must be a list`)
	}
	own, err := readManifest(t, pluginFile)
	if err != nil && len(plugins.Children) == 0 {
		return nil, err
	}
	var offers []Offer
	for _, listed := range plugins.Children {
		entry := market.at(listed)
		if !listed.Get("name").Is(jsonc.String) {
			return nil, entry.errorAt(listed, `a plugin must be an object with a "name"`)
		}
		offer := Offer{Name: entry.text("name"), Description: entry.text("description"), tree: t, root: ".", entry: entry}
		offer.marketplace, offer.isRootPlugin = market.text("name"), own != nil && own.text("name") == offer.Name
		offer.Broken = offer.locate(textOf(market.Get("metadata", "pluginRoot")))
		offers = append(offers, offer)
	}
	if offers == nil {
		return []Offer{{tree: t, root: "."}}, t.Err()
	}
	return offers, t.Err()
}

// locate finds where an entry's plugin lies. base is the folder of those that have just a name for their source.
func (o *Offer) locate(base string) error {
	source := o.entry.Get("source")
	if source.Is(jsonc.String) {
		if strings.HasPrefix(source.Text, "./") && o.tree.IsDir(source.Text) {
			base = ""
		}
		root, err := inside(".", path.Join(base, source.Text))
		if path.IsAbs(source.Text) {
			err = errOutside
		}
		o.root = root
		if err == nil && !o.tree.IsDir(root) {
			err = cmp.Or(o.tree.ProblemWith(root), fmt.Errorf("there is no folder %s", root))
		}
		return o.entry.failAt(source, err)
	}
	remote := &Remote{Ref: textOf(source.Get("ref")), Commit: textOf(source.Get("sha")), Address: textOf(source.Get("url"))}
	remote.Folder = strings.Trim(path.Clean(textOf(source.Get("path"))), "/")
	if remote.Folder == "." {
		remote.Folder = ""
	}
	switch typeName := textOf(source.Get("source")); typeName {
	case "github":
		remote.Address = textOf(source.Get("repo"))
	case "url", "git-subdir":
	default:
		return o.entry.errorAt(cmp.Or(source, o.entry.Node), fmt.Sprintf("petgen takes a plugin from a folder or a git repository, and this source is %q", typeName))
	}
	o.Remote = remote
	return nil
}

// InOwnRepository returns the offer for an entry whose Remote is a folder of the source itself.
// An entry that pins another version stays remote, unless it is the plugin at the root.
func (o Offer) InOwnRepository(folder string) Offer {
	isPinned := o.Remote.Ref+o.Remote.Commit != ""
	if o.tree.IsDir(folder) && (!isPinned || o.isRootPlugin && folder == ".") {
		o.Remote, o.root = nil, folder
	}
	return o
}

// Read returns the package. remote has the files of an offer that lies in another repository.
func (o Offer) Read(remote *tree.Tree) (*Package, error) {
	if o.Broken != nil {
		return nil, o.Broken
	}
	t := o.tree
	if o.Remote != nil {
		t = remote
	}
	p, err := readPackage(t, o.root, o.entry, o.Remote == nil && o.root == ".")
	if err = cmp.Or(t.Err(), err); err != nil {
		return nil, err
	}
	p.Name, p.marketplace = cmp.Or(o.Name, p.Name), o.marketplace
	p.Description = cmp.Or(o.Description, p.Description)
	return p, nil
}

// readPackage tries each format. entry, which may be nil, is what a marketplace says of the plugin.
func readPackage(t *tree.Tree, root string, entry *manifest, isAtMarketRoot bool) (*Package, error) {
	own, err := readManifest(t, path.Join(root, pluginFile))
	if err != nil {
		return nil, err
	}
	isPlugin := own != nil || entry != nil
	if isPlugin {
		r := newReader(t, root)
		r.hasManifest = true
		readPlugin(r, own, entry, isAtMarketRoot)
		addServersOfAgentPlugin(r)
		noteNativeParts(r.Package, own, entry)
		// Whatever else lies there is not the plugin of an entry that has some part, or that shares the root with others.
		if len(r.Entries) > 0 || entry != nil && (isAtMarketRoot || r.Ignored != nil) {
			noteNpmPackages(r.Package)
			noteUnreadServers(r)
			if !isAtMarketRoot || entry.get("skills") == nil { // otherwise the rest are those of other entries
				noteSkillsBeside(r)
			}
			return r.Package, nil
		}
	}
	r := newReader(t, root)
	r.hasManifest = true
	if err := readAgentPlugin(r); err != nil {
		return nil, err
	}
	if len(r.Entries) > 0 {
		noteNativeParts(r.Package)
		noteSkillsBeside(r)
		return r.Package, nil
	}
	// A plugin needs no manifest, and a repository of skills may keep them anywhere.
	r = newReader(t, root)
	r.Name = own.text("name")
	for _, dir := range skillsBelow(r.tree, root) {
		r.addSkill(dir)
	}
	if !isPlugin && isOnlySetup(r) {
		addSetup(r)
		return r.Package, nil
	}
	readPlugin(r, nil, nil, false)
	r.userConfig = readUserConfig(own, entry)
	if isPlugin || slices.ContainsFunc(r.Entries, func(e Entry) bool { return e.Kind != item.OfSkill }) {
		noteNativeParts(r.Package, own, entry)
		noteNpmPackages(r.Package)
	}
	if own == nil {
		noteForeignParts(r)
	}
	return r.Package, nil
}
