package doctor

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

// Two requests do not justify an MCP library, whose start-up every other command would pay for.

const initializeParams = `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"petgen","version":"1"}}`

type mcpResult struct {
	Tools      []struct{ Name string }
	NextCursor json.RawMessage
}

// listTools shakes hands with an MCP server and returns the names of its tools.
func listTools(stdin io.Writer, stdout io.Reader) ([]string, error) {
	lines, id := bufio.NewReader(stdout), 0
	call := func(method, params string) (mcpResult, error) {
		id++
		if _, err := fmt.Fprintf(stdin, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", id, method, params); err != nil {
			return mcpResult{}, err
		}
		return awaitResult(lines, id, method)
	}
	if _, err := call("initialize", initializeParams); err != nil {
		return nil, err
	}
	if _, err := fmt.Fprintln(stdin, `{"jsonrpc":"2.0","method":"notifications/initialized"}`); err != nil {
		return nil, err
	}
	const maxPages = 50
	var names []string
	for params := "{}"; id <= maxPages; {
		page, err := call("tools/list", params)
		for _, tool := range page.Tools {
			names = append(names, tool.Name)
		}
		if err != nil || len(page.NextCursor) == 0 || string(page.NextCursor) == "null" {
			return names, err
		}
		params = `{"cursor":` + string(page.NextCursor) + `}`
	}
	return nil, errors.New("its list of tools never ends")
}

// awaitResult passes over log lines and notifications.
func awaitResult(lines *bufio.Reader, id int, method string) (mcpResult, error) {
	for {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			return mcpResult{}, fmt.Errorf("it ended before it answered %s", method)
		}
		var message struct {
			ID     int
			Method string
			Result *mcpResult
		}
		if json.Unmarshal(line, &message) != nil || message.ID != id || message.Method != "" {
			continue
		}
		if message.Result == nil {
			return mcpResult{}, fmt.Errorf("it answered %s with an error", method)
		}
		return *message.Result, nil
	}
}
