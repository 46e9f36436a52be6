//go:build opencode

package realopencode

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"petgen/internal/testkit"
)

// The stand-in npx is this test binary under another name, so no Node is needed.
const (
	recordsEnv = "PETGEN_TEST_RECORDS" // the folder that it writes to
	startsFile = "npx-starts.jsonl"
	listedFile = "npx-listed"
)

const mcpTools = `{"tools":[` +
	`{"name":"openpets_status","description":"Report on the pet.","inputSchema":{"type":"object","properties":{}}},` +
	`{"name":"openpets_say","description":"Make the pet speak.","inputSchema":{"type":"object","properties":{"message":{"type":"string"}}}},` +
	`{"name":"openpets_react","description":"Make the pet react.","inputSchema":{"type":"object","properties":{"reaction":{"type":"string"}}}}]}`

func (s *sandbox) plantNpx() {
	s.t.Helper()
	self, err := os.Executable()
	testkit.Must(s.t, err)
	testkit.Must(s.t, os.Symlink(self, filepath.Join(s.bin, "npx")))
	s.env[recordsEnv] = s.root
}

// npxStarts returns the argv of each start so far, with "npx" first.
func (s *sandbox) npxStarts() [][]string {
	s.t.Helper()
	return readRecords[[]string](s.t, filepath.Join(s.root, startsFile))
}

// mcpWaiter returns a function that waits for the next listing of the tools.
func (s *sandbox) mcpWaiter() func() {
	s.t.Helper()
	listed := filepath.Join(s.root, listedFile)
	testkit.Must(s.t, os.RemoveAll(listed))
	return func() {
		for end := time.Now().Add(commandLimit / 4); time.Now().Before(end); time.Sleep(20 * time.Millisecond) {
			if _, err := os.Stat(listed); err == nil {
				// OpenCode gives no sign of having registered them.
				time.Sleep(time.Second)
				return
			}
		}
		s.t.Error("OpenCode never asked the MCP server for its tools")
	}
}

// mcpMessage is a JSON-RPC request, or a notification if it has no ID.
type mcpMessage struct {
	ID     json.RawMessage `json:"id"`
	Method string          `json:"method"`
	Params struct {
		ProtocolVersion string `json:"protocolVersion"`
		Name            string `json:"name"`
	} `json:"params"`
}

// reply is the member of the response that holds the result or the error.
func (m mcpMessage) reply() string {
	switch m.Method {
	case "initialize":
		return `"result":{"protocolVersion":` + quote(m.Params.ProtocolVersion) +
			`,"capabilities":{"tools":{}},"serverInfo":{"name":"stand-in","version":"0.0.0"}}`
	case "ping":
		return `"result":{}`
	case "tools/list":
		return `"result":` + mcpTools
	case "tools/call":
		return `"result":{"content":[{"type":"text","text":` + quote("stand-in ran "+m.Params.Name) + `}]}`
	default:
		return `"error":{"code":-32601,"message":"Method not found"}`
	}
}

// serveNpx records this start, then speaks MCP until stdin closes.
func serveNpx() error {
	dir := os.Getenv(recordsEnv)
	if dir == "" {
		return fmt.Errorf("npx: %s is not set", recordsEnv)
	}
	if err := recordStart(filepath.Join(dir, startsFile)); err != nil {
		return err
	}
	for in := json.NewDecoder(os.Stdin); ; {
		var m mcpMessage
		if err := in.Decode(&m); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if m.ID == nil {
			continue
		}
		if _, err := fmt.Fprintf(os.Stdout, `{"jsonrpc":"2.0","id":%s,%s}`+"\n", m.ID, m.reply()); err != nil {
			return err
		}
		if m.Method == "tools/list" {
			if err := os.WriteFile(filepath.Join(dir, listedFile), nil, 0o600); err != nil {
				return err
			}
		}
	}
}

func recordStart(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	argv := append([]string{"npx"}, os.Args[1:]...)
	return errors.Join(json.NewEncoder(file).Encode(argv), file.Close())
}
