package secret

import (
	"strings"
	"testing"
)

func TestVariablesAndHeaders(t *testing.T) {
	for assignment, want := range map[string]bool{
		"PORT=8080": false, "NODE_ENV=development": false, "DEBUG=true": false, "MAX_TOKENS=4096": false, "REGION=us-east-1": false,
		"TOKEN=${TOKEN}": false, "Authorization=Bearer ${T}": false, "LEVEL=${LEVEL:-info}": false, "EMPTY=": false,

		"API_KEY=hunter": true, "DB_PASS=word": true, "GH_PAT=word": true, "X=a8f3k2m9q1z7": true, "X=sk-abcdefgh": true,
		"Authorization=Bearer abc": true, "DATA=/home/me/data": true, "TOKEN=${TOKEN:-abc}": true, "X=${A}abc123def": true,
	} {
		name, value, _ := strings.Cut(assignment, "=")
		if InVariable(name, value) != want {
			t.Errorf("%s: want %v", assignment, want)
		}
	}
}

func TestArgumentsAndURLs(t *testing.T) {
	for line, want := range map[string]bool{
		"npx|-y|docs-mcp@1.2.0": false, "--max-tokens|100": false, "--token|${TOKEN}": false, "--key=${K}": false, "-e|GITHUB_TOKEN": false,
		"https://h.example/mcp?read_only=true": false, "https://h.example/mcp?project=abc": false, "postgres://me@localhost/db": false,
		"--header|Authorization: Bearer ${T}": false, "https://${USER}:${PASS}@h.example": false, "--use-keyring|--port|1": false,
		"npx|task-master-ai": false, "ssh://git@h.example/r.git": false, "https://h.example/keys:list": false,

		"--api-key|abc": true, "--api-key=abc": true, "-e|GITHUB_TOKEN=abc": true, "--env=DB_PASSWORD=abc": true, "ghp_abcdefgh": true,
		"--header|Authorization: Bearer abc": true, "--header|X-Api-Key: abc": true, "postgres://me:abc@localhost/db": true,
		"https://abc@h.example/mcp": true, "https://h.example/mcp?a=1&apiKey=abc": true, `--config|{"apiKey":"abc"}`: true,
		"https://h.example/sk-abcdefgh/mcp": true,
	} {
		if InArguments(strings.Split(line, "|")) != want {
			t.Errorf("%s: want %v", line, want)
		}
	}
}
