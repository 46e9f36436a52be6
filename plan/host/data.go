package host

import (
	"regexp"
	"slices"
	"sync"

	"petgen/plan/jsonc"
)

// data is the schema of a file in hosts/.
//
// A path is relative to the project, or starts with {name} for one of the Roots.
type data struct {
	Title   string   // its name in messages
	Aliases []string // further names for --host
	Ran     string   // the version of the real program that a test runs, if any

	// Roots gives each global folder or file a list of places, of which the first that applies counts.
	// A place starts with ~ or with $VARIABLE, and applies if that is set and, where it has a *, if such a folder exists.
	// "linux:", "darwin:" or "windows:" limits it to a platform.
	Roots map[string][]string
	// Signs are the paths that show that the host is in use.
	Signs scoped[[]string]
	// Hides lists the files whose mere existence keeps the host from reading another.
	// With Above, one in a folder above does so too.
	Hides []struct {
		File, Hidden string
		Above        bool
	}

	// Folder is the project's counterpart of the root called user.
	Folder string
	// IsSource means that "from" can read the host's own files. NotCarried lists those of its settings that no item stands for.
	IsSource   bool
	NotCarried scoped[[]setting]

	Kinds
	Features features
	// EnabledPlugins are the objects that say, by NAME@MARKETPLACE, which plugins the host loads by itself. Local is for one machine.
	EnabledPlugins struct {
		scoped[setting]
		Local setting
	}
	Approvals []approval
	// Permits lists the further settings that let the host do something without asking.
	Permits []setting
}

// Kinds has one object for each kind of item, with its places and its forms, and the tables that they share.
type Kinds struct {
	Servers   servers
	Rules     Rules `json:"instructions"`
	Skills    Skills
	Commands  Commands
	Subagents Subagents
	Hooks     Hooks

	// Tools is keyed by Claude Code's names. Events is keyed by the neutral names, or by the host's own where there is none.
	Tools  map[string]Tool
	Events map[string]Event

	// AlsoLoads and ListsOnce gather those traits by the kind's name, for code that serves every kind.
	AlsoLoads map[string][]string `json:"-"`
	ListsOnce []string            `json:"-"`
}

// traits are the keys that the object of any kind may have.
type traits struct {
	// Ran means that a test runs the kind in the real program. Otherwise it was only read.
	Ran bool
	// AlsoIn lists further places of the host's own, which people use and petgen does not write. One that ends like another stands before it.
	AlsoIn scoped[[]string]
	// OffBy lists the settings that switch an item off.
	OffBy []setting
	// AlsoLoads lists the other hosts' files of a project that this one loads too. They may have wildcards.
	AlsoLoads []string
	// Borrows lists further files that it loads, though petgen never counts on that. One of its own with the same name beats them.
	Borrows scoped[[]string]
	// ListsOnce means that the host shows one item where two files have the same name.
	ListsOnce bool
}

func (k *Kinds) traitsByKind() map[string]traits {
	return map[string]traits{
		"mcp": k.Servers.traits, "scoped": k.Rules.traits, "skill": k.Skills.traits,
		"command": k.Commands.traits, "subagent": k.Subagents.traits, "hook": k.Hooks.traits,
	}
}

// Places has a path for each scope. In it, <name> stands for an item's.
type Places = scoped[string]

type scoped[T any] struct{ Project, Global T }

// In returns the value for a scope.
func (s scoped[T]) In(global bool) T {
	if global {
		return s.Global
	}
	return s.Project
}

// configFiles are the files that hold one kind of thing in one scope.
type configFiles struct {
	Files []string // in load order
	New   string   // the one to create, if it is not the last
	Blank string   // the text that a new one starts with, if it needs more than {}
	// OnlyLast means that of the files that exist, the host reads just the last.
	OnlyLast bool
	// Rejects lists what JSON may not have here, and Unsure what the host's docs leave open.
	// Each is "comments", "trailing commas", "a BOM" or "no value". A file whose name ends in .toml is TOML, and has none.
	Rejects, Unsure []jsonc.Liberty
	// Live marks a file in which the host keeps its own state. It may be large, is locked by making FILE.lock, and changes all the time.
	Live bool
}

// servers says how a host keeps MCP servers.
type servers struct {
	scoped[*configFiles]
	traits
	At []string // the keys that lead to their container

	// Forms are the shapes of an entry. All are read, and the first for each transport is written.
	Forms []form
	// BadNames matches the names that the host would not start, and NameRule says what it takes.
	BadNames pattern
	NameRule string

	// Options has the members for a server's Options. The top of options.go has the parts that they can stand for.
	Options       fields
	TimeoutCaveat string
	// ToolRules leads to rules such as "SERVER_*": "deny", on a host that limits tools in that way.
	ToolRules []string
	// SharedBy names the hosts that keep a project's servers in one file.
	SharedBy []string
	// HasWorkspace means that the host fills in ${workspaceFolder}.
	HasWorkspace bool

	// Reference is the host's spelling of a reference to the variable X. Without one it has none.
	Reference string
	// ReferencesIn limits references to some of command, args, env, url and headers.
	ReferencesIn []string
	// Bare means that $X is a reference too, and Defaults that ${X:-text} is.
	Bare, Defaults bool
	// Expands matches any other text that the host would not leave alone. ValuesExpand does so for env and headers.
	Expands, ValuesExpand pattern
	// EnvStaysText matches the values of env in which the host leaves a reference alone after all.
	EnvStaysText pattern
	// Openers start the placeholders that the host substitutes before it parses. Those can be escaped.
	Openers []string

	// Merges means that a project's server is merged into a global one of the same name, and does not replace it.
	Merges bool
	// Overrides is a further container of servers, which beats the project's.
	Overrides *setting
	// Off gives the members that switch a server off.
	Off map[string]bool
	// Inherits limits the variables that a server gets from the host's own environment, and Withholds excepts some.
	Inherits  []string
	Withholds pattern
}

// Rules says where a host takes text that the model always gets, and how a file of it is limited to some paths.
type Rules struct {
	// A file with <name> in it is petgen's own, and starts with Head. Any other is shared, and gets a marked block.
	Places
	traits // here AlsoLoads and ListsOnce are about scoped rules
	Head   string
	// Root lists the host's own files of instructions for a whole scope. NamedBy is a project's setting that names others in their place.
	Root    scoped[[]string]
	NamedBy *setting
	// Personal lists the files of that sort which are for one person, and so never a source.
	Personal scoped[[]string]
	// ListedBy are the settings that list further files, or wildcards for them.
	ListedBy scoped[[]setting]
	Nested   Nested
	// AlsoReads lists further files of a project that the host sends to the model. They may have wildcards.
	AlsoReads []string
	// Limit is the number of bytes after which the host cuts a project's instructions off.
	// LimitBy lists the settings that change it, of which the last that is set counts.
	Limit   int
	LimitBy []setting

	// Field is the one that scopes a rule. Without it the host has no such form.
	Field string
	// Spelling is "list", "text" (quoted, with commas) or "bare" (unquoted, without braces, and matched from the root).
	Spelling string
	// Beside holds further fields, each as its key and its words.
	Beside [][2]string
	// MergesEqual means that files of instructions with the same text are sent once.
	MergesEqual bool
	// ExpandsIn has wildcards for the files of a project in which @PATH sends that file.
	ExpandsIn []string
	// OnRequest means that a rule which is neither scoped nor marked as in Head is loaded by its description, or else by its user.
	OnRequest bool
	// GlobalWins means that of a global and a project's rule with one name, only the global one is sent.
	GlobalWins bool
}

// Nested says how a host loads the instructions of a subfolder.
type Nested struct {
	// Reads lists the names of the files that it loads there, and File is the one that petgen writes for it.
	Reads []string
	File  string
	// Aside stands in for File where another host would then load the text twice.
	Aside string
	// OnRead means that it loads them once it reads a file there. Otherwise it does only if it is started there.
	OnRead bool
}

// Skills says where a host keeps them, and what it does with one.
type Skills struct {
	Places // the folder that holds them
	traits
	// Drops lists the flaws for which the host drops a skill. See item.Skill for their names.
	Drops []string
	// TakesEither means that chance decides which of two skills with one name the host loads.
	TakesEither bool
	// DeniedIn is the object of the host's config in which NAME: "deny" keeps a skill from the model.
	// It is for a host that loads Claude Code's skills, and ignores their disable-model-invocation.
	DeniedIn []string
	// Budget is how many characters the host's list of skills has room for, or 0 if no limit is known. Past it, descriptions go.
	// Each skill takes its name, its description up to LongestListed if that is set, and Markup characters around them.
	Budget, Markup, LongestListed int
	// BudgetVariable, and the settings in BudgetBy, let the user choose another budget.
	BudgetVariable string
	BudgetBy       []setting
}

// Commands says where a host keeps them, and what it does with one's text.
type Commands struct {
	Places // a file, whose extension says which syntax it has
	traits
	// AsWritten marks the host whose form is the neutral one.
	AsWritten bool
	// Skill is the folder of the skill that stands in for a command, and Beside the further files that it needs.
	Skill  Places
	Beside map[string]string
	// Shell is the host's spelling of a line whose output goes into the text, with <command> in it.
	Shell string
	// Runs matches any text that the host would run or replace with a file.
	Runs string
	// Arguments is the host's spelling of $ARGUMENTS.
	Arguments string
	// CountsFromOne means that $1 is the first argument, where Claude Code has $0.
	CountsFromOne bool
}

// Subagents says how a host keeps them. A file whose name ends in .toml has the text under Body.
type Subagents struct {
	Places
	traits
	AsWritten bool
	Body      string
	// Named writes the name into the file, and Beside further fields, each as its key and its words.
	Named  bool
	Beside [][2]string
	// HidesByPath means that a file hides Claude Code's only under the same relative name.
	HidesByPath bool
	// Reserved lists the names of the host's own agents, which a file would replace.
	Reserved []string
	// FillsVariables means that the host takes a ${NAME} in the text for an input, and fails without it.
	FillsVariables bool

	// ReadOnly is the field, with its value, by which the host's own file keeps a subagent from writing.
	ReadOnly [2]string
	// Limit is how the host limits tools: by a "list", by "permission", by "readonly", or not at all.
	Limit string
	// ServerTool is the host's name for <server>'s <tool>.
	ServerTool string
	// Asks lists the tools that are granted only with a question, since a plain grant would beat the user's own rules.
	Asks []string
}

// Hooks says how a host runs a command at some event. Its files must have the shape {"hooks": {EVENT: [HANDLER]}}, and its
// scripts must be called as docs/writing-a-generator.md says under Hooks, or command-gate would block nothing.
type Hooks struct {
	scoped[*configFiles]
	traits
	Local string // the one of a project's files that is for this machine only
	// Handler is one hook at a native event, with <command> for its shell line. Grouped wraps it in {matcher, hooks: [...]}.
	Handler fields
	Grouped bool
	// Scripts is the folder for hooks' files, and ProjectRoot what stands before a project's path in a shell line.
	Scripts     Places
	ProjectRoot string
	// AlsoRuns names a host whose hooks of a project this one runs too.
	AlsoRuns string

	// Dialect names the adapter's way to talk to the host. Hosts that share a file have the same, and their tables are joined.
	Dialect string
	// Start is how a project's line begins. In it, <project> stands for the way there from the top of the git repository.
	Start string
	// Timeout is the handler's key for its limit, and PerSecond the units of that in one second.
	Timeout   string
	PerSecond int
	// Waits is how many seconds the host gives a handler without that key, or 0 if that is not known.
	Waits float64
	// Typed gives a handler a "type". Matches means that a group's matcher can name the Calls of the Tools.
	Typed, Matches bool
	// AsWritten marks the host whose events and keys are the neutral ones, so that it takes them all.
	AsWritten bool
	// Plugin is the file that loads the adapter, on a host that has plugins in place of hooks.
	Plugin string
	// OnlyAtTop means that the host loads a project's hooks only from the top of its git repository.
	OnlyAtTop bool
	// HidesServers means that a hook is told the name of a server's tool, and not that of the server.
	HidesServers bool
	// RunsOriginals says, for each scope in which the host runs Claude Code's own hooks, how they are limited there.
	RunsOriginals Places
	// OriginalsSee lists the tools whose every call reaches those under Claude Code's name. A guard of any other needs a copy too.
	OriginalsSee []string
	// SuppliesPaths means that a hook ahead of those can give them the file_path which the host leaves out.
	SuppliesPaths bool
}

// Tool has a host's names for one of Claude Code's tools. The two directions differ, since a subagent must never get more rights,
// while a guard must see every tool that does the same thing.
type Tool struct {
	// A subagent with the tool gets Same and Granted. A hook for the tool runs for Same and Seen.
	Same, Granted, Seen []string
	// Through lists further tools, of which only some calls do what this one does.
	Through []string
	// Listed has further names by which a subagent's own file may give the tool.
	Listed []string
	// Respelled means that the host translates the tool in the matcher of Claude Code's own hook, but not in its input.
	Respelled bool
}

// Grants returns the names that a subagent with the tool gets.
func (t Tool) Grants() []string { return slices.Concat(t.Same, t.Granted) }

// Calls returns the names under which a hook may hear of the tool.
func (t Tool) Calls() []string { return slices.Concat(t.Same, t.Seen, t.Through) }

// Event is one at which a host runs hooks.
type Event struct {
	Name, Matcher string // the host's own
	// MaxSeconds is the longest that the host waits at this event, if it has such a limit.
	MaxSeconds float64
	// BlocksInJSON means that JSON can block as the exit code 2 does. Only hooks that are AsWritten need it.
	BlocksInJSON bool
}

// form is one shape of a server's entry, for the transport stdio, http or sse. Each of its fields is a constant, or a part
// of the server such as <command>, <args>, <command and args>, <env>, <url> or <headers>. The top of form.go has them all.
type form struct {
	Transport Transport
	Fields    fields
	Caveat    string // what to tell whoever installs a server in this form
}

// fields keeps the order of an object's members, which a map would lose.
type fields []*jsonc.Node

func (f *fields) UnmarshalJSON(src []byte) error {
	doc, err := jsonc.Dialect{}.Parse(string(src))
	if err == nil {
		*f = doc.Root.Children
	}
	return err
}

// setting is a value in one of the host's files. In At and Has, <project> stands for the project's path and <name> for a server's.
type setting struct {
	File string
	At   []string
	Is   string // the value, or
	Has  string // an item of it
	// Above lets a folder above the project stand for <project>: "any", or only the "repository" root.
	Above string
}

// approval is a step that the host wants from its user before it loads something.
type approval struct {
	For       []string  // kinds of item
	Global    bool      // it is needed for global entries too
	How       string    // what the user must do; <name> stands for a server's
	GivenBy   []setting // any one of them; with none, petgen cannot tell
	RefusedBy []setting // any one of these beats them
}

// pattern is a regular expression that is compiled at its first use. The zero pattern matches nothing.
type pattern struct{ compiled func() *regexp.Regexp }

func (p *pattern) UnmarshalText(expression []byte) error {
	source := string(expression)
	p.compiled = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(source) })
	return nil
}

func (p pattern) matches(s string) bool { return p.compiled != nil && p.compiled().MatchString(s) }

func (p pattern) replace(s string, with func(string) string) string {
	if p.compiled == nil {
		return s
	}
	return p.compiled().ReplaceAllStringFunc(s, with)
}
