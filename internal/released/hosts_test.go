//go:build released

package released

import (
	"maps"

	"petgen/internal/testkit"
)

// sources are generators and skills to install, in the project, beside it and for a repository.
var sources = testkit.Tree{
	"project/tools/db/manifest.jsonc": `{"format": 2, "name": "db",
		"parameters": [{"name": "port", "pattern": "\\d+", "default": "5432"}, {"name": "token", "type": "secret"}],
		"entries": [
			{"name": "server", "kind": "mcp", "template": "server.tmpl"},
			{"name": "rules", "kind": "instructions", "from": "rules.md"},
			{"name": "query", "kind": "skill", "from": "query"},
			{"name": "schema", "kind": "command", "from": "schema.md", "hosts": ["claude-code"]}]}`,
	"project/tools/db/server.tmpl":    `{"command": "db-server", "args": [{{ json .port }}], {{ with .token }}"env": {"DB_TOKEN": {{ json . }}}{{ end }}}`,
	"project/tools/db/rules.md":       "Read the schema first.\n",
	"project/tools/db/query/SKILL.md": skill("query"),
	"project/tools/db/schema.md":      "Show the schema of $ARGUMENTS.\n",

	"project/tools/pack/skills/lint/SKILL.md":       skill("lint"),
	"project/tools/pack/skills/ship/SKILL.md":       skill("ship"),
	"project/tools/pack/skills/ship/notes/steps.md": "Tag, then push.\n",

	"repo/kit/manifest.jsonc":    `{"format": 2, "name": "kit", "entries": [{"name": "rules", "kind": "instructions", "from": "rules.md"}]}`,
	"repo/kit/rules.md":          "Write tests.\n",
	"repo/skills/plan/SKILL.md":  skill("plan"),
	"repo/skills/spell/SKILL.md": skill("spell"),
	"newer-rules.md":             "Write tests first.\n",
}

func skill(name string) string {
	return "---\nname: " + name + "\ndescription: Helps to " + name + ".\n---\nDo it with care.\n"
}

// inUse is a machine whose user has Claude Code and Codex, in the project and globally.
// These two read none of each other's files while there is a CLAUDE.md, so no piece is a double that petgen may drop.
var inUse = testkit.Tree{
	"project/CLAUDE.md":          "Be brief.\n",
	"project/AGENTS.md":          "Be kind.\n",
	"project/.mcp.json":          "{\n  \"mcpServers\": {\n    \"mine\": { \"command\": \"my-server\" }\n  }\n}\n",
	"project/.codex/config.toml": "model = \"large\" # mine\n",
	"home/.claude.json":          "{\n  \"theme\": \"dark\"\n}\n",
	"home/.claude/CLAUDE.md":     "Be brief.\n",
	"home/.codex/config.toml":    "model = \"large\" # mine\n",
	"home/.agents/README.md":     "Mine.\n",
	"home/.config/README.md":     "Mine.\n",
}

func merged(trees ...testkit.Tree) testkit.Tree {
	all := testkit.Tree{}
	for _, tree := range trees {
		maps.Copy(all, tree)
	}
	return all
}

const (
	makeRepository = "git init -q -b main ROOT/repo"
	stageAll       = "git -C ROOT/repo add ."
	commitAll      = "git -C ROOT/repo commit -qam change"
	gitKit         = "git+file://ROOT/repo#main:kit"
	gitSkills      = "git+file://ROOT/repo"
)

const oneServerTeam = `{"format": 1, "hosts": ["claude-code", "codex"], "mcp": {"docs": {"command": "docs-server"}}}`

const fullTeam = `{
  "format": 1,
  "hosts": ["claude-code", "codex"], // ours
  "mcp": {
    "docs": { "command": "docs-server" },
    "wiki": { "url": "https://wiki.example/mcp", "headers": { "Authorization": "Bearer ${WIKI_KEY}" }, "hosts": ["claude-code"] }
  },
  "generators": [
    { "use": "./tools/db", "with": { "port": "6000" } },
    { "use": "./tools/pack", "skills": ["ship"] },
    { "use": "openpets", "with": { "version": "1.0.0" } }
  ]
}
`

var serverLifeCycle = []string{
	"mcp list", "mcp add docs --check -- docs-server", "mcp add docs --dry-run -- docs-server",
	"mcp add docs --env TOKEN=${TOKEN} -- docs-server --stdio", "mcp add docs --check --env TOKEN=${TOKEN} -- docs-server --stdio",
	"mcp add docs -- other-server", "mcp add docs --force -- other-server", "undo",
	"mcp add wiki --host claude --url https://wiki.example/mcp --header X-Key:${KEY}",
	"mcp add feed --host claude --url https://feed.example/sse --transport sse", "mcp add wiki --from claude --host codex",
	"mcp list", "mcp list --host codex", "mcp remove docs --check", "mcp remove docs --dry-run", "mcp remove docs --host codex",
	"mcp remove docs", "mcp remove docs", "undo --list", "undo --dry-run", "undo", "mcp list",
}

var generatorLifeCycle = []string{
	"status ./tools/db", "preview ./tools/db --host codex", "generate ./tools/db --check", "generate ./tools/db --dry-run",
	"generate ./tools/db --host claude --port 6000 --token ${DB_TOKEN}", "generate ./tools/db --host codex", "status ./tools/db --check",
	"status ./tools/db --port 7000 --check", "generate ./tools/db --port 7000", "generate ./tools/db --port high", "status --all",
	"remove ./tools/db --host codex", "remove db --dry-run", "remove db", "undo", "status db --check", "remove ./tools/db", "status --all",
}

var savedLifeCycle = []string{
	"mcp add docs --host claude,codex --save -- docs-server", "generate command-gate --name push --command push --host claude --save",
	"sync --check", "status --all --check", "mcp add leak --host claude --save --env API_TOKEN=hunter2 -- leak-server",
	"remove command-gate --name push", "sync --check", "mcp remove docs", "sync --check", "undo", "sync --check",
}

// hostScenarios keep to what is right in the release, so that mending one of its faults breaks none of them.
var hostScenarios = map[string]scenario{
	"servers":          {inUse, serverLifeCycle},
	"global servers":   {inUse, withFlag("--global", serverLifeCycle)},
	"format 2":         {merged(inUse, sources), generatorLifeCycle},
	"global format 2":  {merged(inUse, sources), withFlag("--global", generatorLifeCycle)},
	"saved":            {inUse, savedLifeCycle},
	"globally saved":   {inUse, withFlag("--global", savedLifeCycle)},
	"the hosts in use": {inUse, []string{"hosts", "hosts --global", "mcp add docs --host detected -- docs-server", "hosts"}},
	"a server for many hosts": {nil, []string{
		"hosts", "mcp add docs --host opencode,claude,codex,gemini --host cursor,vscode,zed -- docs-server --stdio", "mcp list",
		"mcp add docs --from cursor --host kiro", "mcp remove docs", "undo", "undo", "undo",
	}},
	"built-ins on other hosts": {inUse, []string{
		"preview --host codex --version 1.0.0", "generate --host claude,codex --version 1.0.0 --pet fixer", "status --check",
		"generate --version 2.0.0", "generate command-gate --name push --command push --host codex", "status --all",
		"remove --host codex", "remove", "remove command-gate --name push", "status --all",
	}},
	"a folder of skills": {merged(inUse, sources), []string{
		"preview ./tools/pack --host claude --skill lint", "generate ./tools/pack --host claude,codex --skill absent",
		"generate ./tools/pack --host claude,codex --skill ship", "status ./tools/pack --skill ship --check", "remove ship",
		"generate ./tools/pack --host claude,codex", "status --all --check", "remove ./tools/pack --skill lint", "remove ./tools/pack", "undo",
	}},
	"a generator from git": {merged(inUse, sources), []string{
		makeRepository, stageAll, commitAll,
		"generate " + gitKit + " --host codex", "generate " + gitKit + " --host codex --dry-run", "generate " + gitKit + " --host codex --yes --save",
		"cp ROOT/newer-rules.md ROOT/repo/kit/rules.md", commitAll,
		"generate kit --check", "sync --check", "status --all --check", "sync --update", "sync --update --yes", "undo",
		"generate kit --update --yes", "status kit --check", "remove kit", "sync --check",
	}},
	"skills from git": {merged(inUse, sources), []string{
		makeRepository, stageAll, commitAll,
		"generate " + gitSkills + " --host claude --skill plan --yes --save", "sync --check", "status plan", "remove " + gitSkills,
		"generate git+file://ROOT/absent --host claude --yes",
	}},
	"init": {inUse, []string{
		"sync", "mcp add mine --from claude --host codex", "generate --host claude,codex --version 1.0.0", "init --dry-run", "init", "init",
		"sync", "sync --check", "status --all", "init --force",
	}},
	"global init": {inUse, withFlag("--global", []string{"mcp add docs -- docs-server", "init", "sync", "sync --check", "status --all"})},
	"sync": {merged(inUse, sources, testkit.Tree{"project/petgen.jsonc": fullTeam, "less.jsonc": oneServerTeam, "wrong.jsonc": "{\n  \"format\": 1,\n  \"nonsense\": 1\n}\n"}), []string{
		"sync --check", "sync --dry-run", "sync", "sync --check", "status --all --check", "undo", "sync",
		"cp ROOT/newer-rules.md ROOT/project/.claude/rules/db.md", "sync --check", "sync", "sync --force",
		"cp ROOT/less.jsonc ROOT/project/petgen.jsonc", "sync --check", "sync", "status --all",
		"cp ROOT/wrong.jsonc ROOT/project/petgen.jsonc", "sync",
	}},
	"many teams": {testkit.Tree{"project/a/petgen.jsonc": oneServerTeam, "project/b/petgen.jsonc": oneServerTeam, "project/c/": ""}, []string{
		"sync --recursive --check", "sync --recursive", "sync --recursive --check", "generate -C a --host codex --version 1.0.0",
		"generate --recursive --version 2.0.0", "status --recursive --check", "status --all --recursive", "remove --recursive", "undo -C a",
	}},
	"an author": {merged(inUse, sources), []string{
		"new notes --format 2", "new notes --format 2", "generate ./notes --host codex", "remove notes",
		"test ./tools/db", "test ./tools/db --update", "test ./tools/db",
	}},
	"doctor on other hosts": {merged(inUse, sources), []string{"generate ./tools/pack --host claude,codex", "doctor ./tools/pack"}},
	"wrong usage of hosts": {nil, []string{
		"mcp add docs -- docs-server", "mcp add docs --host nonsense -- docs-server", "mcp add docs --host claude", "mcp nonsense",
		"mcp add docs --host claude --url https://docs.example -- docs-server", "mcp add docs --from claude --host codex",
		"generate chat-agent --host claude", "generate command-gate --skill a", "status openpets --all", "new notes --format 9",
	}},
}

// teamSetups leave the gate undeclared, since a newer petgen may reword a hook, and sync would then have work to do.
var teamSetups = map[string]setup{
	"project": {
		files: merged(inUse, sources, testkit.Tree{"project/petgen.jsonc": fullTeam}),
		lines: []string{
			makeRepository, stageAll, commitAll, "sync", "generate " + gitKit + " --yes --save",
			"generate " + gitSkills + " --skill plan --yes --save", "generate command-gate --name push --command push --host claude,codex",
		},
		declared: []string{"db", "ship", "openpets", "kit", "plan"},
		updates: []update{
			{"generate db --token ${DB_TOKEN}", "project/.mcp.json", []string{"6000", "DB_TOKEN"}},
			{"generate --pet fixer", "project/.codex/config.toml", []string{"@1.0.0", "fixer"}},
			{"generate command-gate --name push --value intern", "project/.claude/hooks/push-gate.cjs", []string{"push", "intern"}},
		},
		removals: []string{
			"remove db", "remove ship", "remove", "remove kit", "remove plan", "remove command-gate --name push", "mcp remove docs", "mcp remove wiki",
		},
	},
	"global": {
		files: merged(inUse, sources),
		scope: " --global",
		lines: []string{
			makeRepository, stageAll, commitAll, "mcp add docs --global --host claude,codex --save -- docs-server",
			"generate --global --host claude,codex --version 1.0.0 --save", "generate " + gitKit + " --global --host claude,codex --yes --save",
			"generate ./tools/db --global --host claude,codex --port 6000", "generate command-gate --global --name push --command push --host codex",
		},
		declared: []string{"openpets", "kit"},
		updates: []update{
			{"generate ./tools/db --token ${DB_TOKEN}", "home/.claude.json", []string{"6000", "DB_TOKEN"}},
			{"generate --pet fixer", "home/.codex/config.toml", []string{"@1.0.0", "fixer"}},
		},
		removals: []string{"remove db", "remove", "remove kit", "remove command-gate --name push", "mcp remove docs"},
	},
}
