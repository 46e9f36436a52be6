package install

import (
	"petgen/generate"
	"petgen/internal/lockfile"
	"petgen/internal/reconcile"
	"petgen/internal/source"
	"petgen/plan"
	"petgen/plan/host"
)

// This is the one place that asks what sort of unit something is: a server, a built-in generator, one of format 1, or one of
// which only a record tells. All other code goes by the answer, which is a policy.

// policy says how a command treats one unit.
type policy struct {
	reconcile.Policy

	// searchesOpenCode lets the unit be found in OpenCode's config with no record of it.
	searchesOpenCode bool
	// addsHosts keeps the unit on the hosts that it has when others are named. Otherwise those only count if none is named,
	// and then alsoOn comes beside them.
	addsHosts bool
	alsoOn    []string
	// fallbackHosts are for a unit that names no host and has none. With mayGuessHost, any will do if none is detected.
	fallbackHosts []string
	mayGuessHost  bool
	// checksHosts drops a host that would get nothing, or refuses it if it was named.
	checksHosts bool

	// givesWay, if set, settles the items whose places hold something else. Otherwise those stop the run.
	givesWay giveWay
	// isMany marks a unit that may have hundreds of items, and so is told of in counts.
	isMany bool

	// keepsInstalledValues lets a parameter without a flag stay as it is on disk.
	keepsInstalledValues bool
	// storesParameters puts into the records those that nothing on disk gives back.
	storesParameters bool
	// marksSecrets means that the manifest says which parameters are secret, so that the others may go into petgen.jsonc.
	marksSecrets bool

	// previewFindsMistakes makes a preview refuse what an install would hold against the generator.
	previewFindsMistakes bool

	// force goes on past a custom piece, and mayChangeSource past a unit of the same name from elsewhere.
	force           bool
	mayChangeSource bool

	// section is the part of petgen.jsonc that has such units, and editsTeam brings it up to date with this one.
	section   section
	editsTeam bool
	// readsItsHosts lets init describe the unit from what its hosts have, where it has no generator.
	readsItsHosts bool

	// runName and instanceFlag name the run in the list of backups, before and between the unit's instance.
	runName      string
	instanceFlag string
	// hintsAtParent tells of an OpenCode config in a folder above, and advisers of whatever else the user would not expect.
	hintsAtParent bool
	advisers      []adviser
}

var goals = map[action]reconcile.Goal{installing: reconcile.Install, syncing: reconcile.Install, removing: reconcile.Remove}

// commonPolicy is what follows from the command alone.
func commonPolicy(req request) policy {
	p := policy{force: req.Force || req.Check && req.CustomIsDrift, keepsInstalledValues: true, section: generatorSection{}}
	p.Goal = goals[req.action]
	p.Trust = reconcile.TrustAll
	p.KeepsMissed = req.Global && (!req.Force || req.Check)
	p.addsHosts = req.action == installing
	p.checksHosts = p.Goal == reconcile.Install
	p.mayChangeSource = p.force || p.Goal != reconcile.Install
	switch {
	case req.Global: // no clone brings the global lock
	case req.action == syncing:
		p.Trust = reconcile.TrustNone
	case req.action == installing:
		p.Trust = reconcile.TrustWanted
	}
	if req.action == syncing {
		p.keepsInstalledValues = false
		p.IgnoresAbsentLocalFiles = req.Check
		p.Guards = func(plan.Piece) bool { return true }
		p.Adopts = true
		p.Recording = reconcile.InLock
	}
	return p
}

// generatorPolicy is for a generator that is at hand. hosts are those that were named.
func generatorPolicy(req request, g *generate.Generator, hosts []string) policy {
	p := commonPolicy(req)
	p.runName = string(req.action) + " " + g.Name
	p.instanceFlag = " --name "
	p.storesParameters = g.Format() > 1
	p.previewFindsMistakes = g.Format() > 1
	p.marksSecrets = g.Format() > 1 || g.IsBuiltin()
	p.fallbackHosts = []string{Detected}
	p.mayGuessHost = p.Goal != reconcile.Install
	p.advisers = map[reconcile.Goal][]adviser{
		reconcile.Install: {twins, idleFlags, escapedFlags, cautions},
		reconcile.Remove:  {otherInstances},
	}[p.Goal]

	// The first release had built-in generators and those of format 1, for OpenCode alone and with no lock.
	isOldSort := g.IsBuiltin() || g.Format() == 1
	if isOldSort {
		p.searchesOpenCode = true
		p.fallbackHosts = []string{host.OpenCode}
	}
	if isOldSort && hosts == nil && req.action != syncing {
		p.force = req.Force // it refused a custom entry even under Check
		p.mayChangeSource = req.Force || p.Goal != reconcile.Install
	}
	if !isOldSort || hosts != nil || g.Source.Repository != "" {
		p.Recording = reconcile.InLock
	}
	p.hintsAtParent = p.Recording != reconcile.InLock
	if g.Source.Skill && p.Goal == reconcile.Install {
		p.advisers = append(p.advisers, moreToAdd)
	}
	if g.IsBuiltin() && p.Goal == reconcile.Install {
		p.advisers = append(p.advisers, otherHosts)
	}
	if g.IsBuiltin() && p.Guards != nil {
		p.Guards = hasNeutralKind
	}
	return p
}

// hasNeutralKind is false for OpenPets' own block, which its specification lets anyone rewrite.
func hasNeutralKind(p plan.Piece) bool { return p.Site.Role != "" }

// serverPolicy is for a server that is a unit of its own.
func serverPolicy(req request, server *Server) policy {
	p := commonPolicy(req)
	p.section = serverSection{server}
	p.fallbackHosts = []string{Detected}
	p.checksHosts = true
	p.instanceFlag = " "
	p.runName = "mcp add"
	if p.Goal == reconcile.Install {
		p.advisers = []adviser{twins}
	}
	if req.action == removing {
		p.runName = "mcp remove"
		p.alsoOn = []string{Detected}
		p.advisers = []adviser{sharedServers}
	}
	if req.action != syncing {
		// The name on the line is all the consent that a server needs, and only Force replaces another of that name.
		p.GoesByName = true
		p.RecallsOnlySame = !req.Force || req.Check
		p.Recording = reconcile.Unlisted
		p.mayChangeSource = true
	}
	return p
}

// packagePolicy is for a plugin, or a repository's skills. Each host gets what it can take.
func packagePolicy(req request) policy {
	p := commonPolicy(req)
	p.section = packageSection{}
	p.checksHosts = false
	p.givesWay = takeOtherNames
	p.isMany = true
	p.advisers = []adviser{ignoredParts}
	return p
}

// fromPolicy is for the copies of Claude Code's own files.
func fromPolicy(req request) policy {
	p := packagePolicy(req)
	p.section = fromSection{}
	p.givesWay = leaveCopies
	p.advisers = append(p.advisers, originDoubles)
	return p
}

// besideSource returns the policy for a scope that has "from". What no record gives to a unit would be read as a part of that source.
func (p policy) besideSource() policy {
	p.Recording = reconcile.InLock
	return p
}

// recordPolicy is for a unit whose generator is not at hand. Under sync, that is one which is no longer declared.
func recordPolicy(req request, unit lockfile.OwnUnit, from source.Source) policy {
	p := commonPolicy(req)
	p.runName = string(req.action) + " " + unit.Generator
	p.instanceFlag = " --name "
	p.checksHosts = false
	p.KeepsRecorded = req.action != syncing
	if from.Is(source.Server) {
		p.section = serverSection{}
		p.readsItsHosts = true
	}
	if unit.Package != nil || from.Is(source.Own) {
		p.section = packageSection{}
		p.isMany = true
	}
	if from.Is(source.Own) {
		p.section = fromSection{}
	}
	if p.Guards != nil && from.Declared == unit.Generator { // only a built-in one is declared by its bare name
		p.Guards = hasNeutralKind
	}
	return p
}

// forRemainingHosts returns the policy by which a removal moves the pieces of the hosts that it leaves.
func (p policy) forRemainingHosts() policy {
	p.Goal = reconcile.Install
	p.advisers = nil
	return p
}

// inProject returns the policy for a unit as the project has it: with a record or none, and in petgen.jsonc or not.
// isDeclared also holds for a unit that the command is to save.
func (p policy) inProject(req request, record lockfile.OwnUnit, isDeclared bool) policy {
	if req.action == syncing {
		p.mayChangeSource = p.mayChangeSource || record.Declared
		return p
	}
	p.editsTeam = isDeclared && p.Goal != reconcile.Inspect
	p.Adopts = p.editsTeam
	if isDeclared || record.Generator != "" {
		p.Recording = reconcile.InLock
	}
	p.KeepsMissed = p.KeepsMissed && p.Recording != reconcile.Unlisted
	return p
}
