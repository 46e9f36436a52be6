// Package mcpclient asks an MCP server for its tools, through the official SDK.
//
// Its errors are in its own words. Those of the SDK, the system and the server can hold a URL, a header or a variable's value.
package mcpclient

import (
	"context"
	"errors"
	"fmt"
	"io"
	"syscall"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// protocol is the last revision that opens with initialize. The next opens with a request that an older server may never answer.
const protocol = "2025-11-25"

const maxPages = 50

var errEndlessList = errors.New("its list of tools never ends")

// Server is a Stdio or a Remote.
type Server interface {
	// Tools shakes hands and returns the names of the server's tools, in its order. A server may have none.
	Tools(ctx context.Context) ([]string, error)
}

func listTools(ctx context.Context, transport mcp.Transport) ([]string, error) {
	client := mcp.NewClient(&mcp.Implementation{Name: "petgen", Version: "1"}, &mcp.ClientOptions{Capabilities: &mcp.ClientCapabilities{}})
	session, err := client.Connect(ctx, transport, &mcp.ClientSessionOptions{ProtocolVersion: protocol})
	if err != nil {
		return nil, reword("initialize", err)
	}
	defer session.Close() //nolint:errcheck // The answer is complete by then.
	if offers := session.InitializeResult().Capabilities; offers == nil || offers.Tools == nil {
		return nil, nil
	}
	var names []string
	cursor := ""
	for range maxPages {
		page, err := session.ListTools(ctx, &mcp.ListToolsParams{Cursor: cursor})
		if err != nil {
			return nil, reword("tools/list", err)
		}
		for _, tool := range page.Tools {
			if tool != nil {
				names = append(names, tool.Name)
			}
		}
		cursor = page.NextCursor
		if cursor == "" {
			return names, nil
		}
	}
	return nil, errEndlessList
}

func reword(method string, err error) error {
	if errors.Is(err, mcp.ErrConnectionClosed) || errors.Is(err, io.EOF) || errors.Is(err, syscall.EPIPE) {
		return fmt.Errorf("it ended before it answered %s", method)
	}
	if refusal, ok := errors.AsType[*jsonrpc.Error](err); ok {
		return fmt.Errorf("it answered %s with error %d", method, refusal.Code)
	}
	return fmt.Errorf("its answer to %s does not follow MCP %s or an earlier revision", method, protocol)
}
