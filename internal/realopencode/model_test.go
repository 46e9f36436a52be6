//go:build opencode

package realopencode

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"sync"
	"testing"
)

// finalText is what the model says when its calls are used up.
const finalText = "The script is over."

// toolCall is one step of the model's script.
type toolCall struct {
	name string
	args string // a JSON object
}

// shell is a call of the shell tool, which v2 renamed.
func (s *sandbox) shell(command string) toolCall {
	if s.version == v1 {
		return toolCall{"bash", `{"description":"Run it","command":` + quote(command) + `}`}
	}
	return toolCall{"shell", `{"command":` + quote(command) + `}`}
}

// read is a call of the read tool, whose argument v2 renamed.
func (s *sandbox) read(path string) toolCall {
	if s.version == v1 {
		return toolCall{"read", `{"filePath":` + quote(path) + `}`}
	}
	return toolCall{"read", `{"path":` + quote(path) + `}`}
}

// request is what OpenCode sent to the model in one turn.
type request struct {
	body    string
	tools   []string // the names on offer, sorted
	results []string // the answers to the script's calls so far, as JSON
}

func parseRequest(body []byte) (request, error) {
	var wire struct {
		Messages []struct {
			Role    string          `json:"role"`
			Content json.RawMessage `json:"content"`
		} `json:"messages"`
		Tools []struct {
			Function struct {
				Name string `json:"name"`
			} `json:"function"`
		} `json:"tools"`
	}
	if err := json.Unmarshal(body, &wire); err != nil {
		return request{}, err
	}
	req := request{body: string(body)}
	for _, tool := range wire.Tools {
		req.tools = append(req.tools, tool.Function.Name)
	}
	slices.Sort(req.tools)
	for _, message := range wire.Messages {
		if message.Role == "tool" {
			req.results = append(req.results, string(message.Content))
		}
	}
	return req, nil
}

// model is a chat-completions server that makes one call a turn, then says finalText.
type model struct {
	t     *testing.T
	calls []toolCall
	hold  func() // if set, runs before the first answer

	mu       sync.Mutex
	requests []request
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if err := m.answer(w, r); err != nil {
		m.t.Errorf("scripted model: %v", err)
	}
}

func (m *model) answer(w http.ResponseWriter, r *http.Request) error {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return err
	}
	req, err := parseRequest(body)
	if err != nil {
		return err
	}
	m.mu.Lock()
	m.requests = append(m.requests, req)
	m.mu.Unlock()

	// The step comes from the conversation, so a retry gets the same answer.
	step := len(req.results)
	if step == 0 && m.hold != nil {
		m.hold()
	}
	delta, reason := `"content":`+quote(finalText), "stop"
	if step < len(m.calls) {
		delta = fmt.Sprintf(`"tool_calls":[{"index":0,"id":"call_%d","type":"function","function":{"name":%s,"arguments":%s}}]`,
			step, quote(m.calls[step].name), quote(m.calls[step].args))
		reason = "tool_calls"
	}
	w.Header().Set("Content-Type", "text/event-stream")
	_, err = fmt.Fprintf(w, `data: {"id":"c","choices":[{"index":0,"delta":{"role":"assistant",%s}}]}

data: {"id":"c","choices":[{"index":0,"delta":{},"finish_reason":%s}]}

data: [DONE]

`, delta, quote(reason))
	return err
}

func (m *model) received() []request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.requests)
}

// modelConfig makes the server at url OpenCode's model, "mock/m".
func modelConfig(url string) string {
	return `{"model":"mock/m","provider":{"mock":{"npm":"@ai-sdk/openai-compatible",` +
		`"options":{"baseURL":` + quote(url+"/v1") + `,"apiKey":"x"},"models":{"m":{}}}}}`
}
