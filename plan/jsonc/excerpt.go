package jsonc

import (
	"encoding/json"
	"errors"
	"strings"

	"github.com/tailscale/hujson"

	"petgen/internal/text"
)

const (
	// wholeUpTo is the size up to which a file is parsed whole. A tree takes some 45 times the size of its text.
	wholeUpTo  = 256 << 10
	maxExcerpt = 1 << 20
	// elision stands in an excerpt's text for a value that was left out.
	elision = "0"
)

// Excerpt is a Doc from which the containers that are of no interest may be left out. They read as numbers, and keep their text.
type Excerpt struct {
	*Doc
	omitted []omission // in the file's order
}

type omission struct {
	node *Node
	text string
}

// ParseWithin is Parse for a file that may be very large, and of which only the value that keys lead to is needed.
// A file past 1 MiB must be strict JSON, since only a scanner reads the rest.
func (d Dialect) ParseWithin(src string, keys []string) (*Excerpt, error) {
	body := strings.TrimPrefix(src, text.BOM)
	if len(src) <= wholeUpTo || len(src) <= maxExcerpt && (d.Openers != nil || !json.Valid([]byte(body))) {
		doc, err := d.Parse(src)
		return &Excerpt{Doc: doc}, err
	}
	if err := checkStrict(src, body); err != nil {
		return nil, err
	}
	spans := omittable(src, keys)
	var short strings.Builder
	starts := map[int]string{}
	done := 0
	for _, s := range spans {
		short.WriteString(src[done:s.start])
		starts[short.Len()] = src[s.start:s.end]
		short.WriteString(elision)
		done = s.end
	}
	if short.Len()+len(src)-done > maxExcerpt {
		return nil, errors.New("the part of it that petgen needs is larger than the limit of 1 MiB; make that smaller")
	}
	doc, err := d.Parse(short.String() + src[done:])
	if err != nil {
		return nil, err
	}
	e := &Excerpt{Doc: doc}
	for n := range doc.Root.Descend() {
		if omitted, is := starts[n.start]; is {
			e.omitted = append(e.omitted, omission{n, omitted})
		}
	}
	return e, nil
}

func checkStrict(src, body string) error {
	if json.Valid([]byte(body)) {
		return nil
	}
	if err := text.CheckEncoding(src); err != nil {
		return err
	}
	offset := 0
	if fault, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(body), &struct{}{})); ok {
		offset = max(int(fault.Offset)-1, 0)
	}
	return text.ErrorAt(body, offset, "not valid JSON, or nested too deeply; fix the syntax and run again")
}

// omittable returns the containers and long strings of valid JSON that are neither on the way that keys lead nor at its end.
func omittable(src string, keys []string) []span {
	const longString = 256
	var spans []span
	depth := 0 // how many containers on the way are open
	key := ""
	for i := 0; i < len(src); i++ {
		switch src[i] {
		case '"':
			end := endOfValue(src, i)
			if strings.HasPrefix(strings.TrimLeft(src[end:], whitespace), ":") {
				key = hujson.Literal(src[i:end]).String()
			} else if end-i > longString {
				spans = append(spans, span{i, end})
			}
			i = end - 1
		case '{', '[':
			onTheWay := depth == 0 || len(keys) > 0 && key == keys[depth-1]
			if onTheWay && (depth == 0 || depth < len(keys)) && src[i] == '{' {
				depth++
				continue
			}
			end := endOfValue(src, i)
			if !onTheWay {
				spans = append(spans, span{i, end})
			}
			i = end - 1
		case '}':
			depth--
		}
	}
	return spans
}

// endOfValue returns the offset after the string or container that starts at an offset of valid JSON.
func endOfValue(src string, i int) int {
	for depth := 0; ; i++ {
		switch src[i] {
		case '"':
			for i++; src[i] != '"'; i++ {
				if src[i] == '\\' {
					i++
				}
			}
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		default:
			continue
		}
		if depth == 0 {
			return i + 1
		}
	}
}

// String returns the whole file's text, with the edits made so far.
func (e *Excerpt) String() string {
	if e.omitted == nil {
		return e.src
	}
	var parts []string
	done := 0
	for _, o := range e.omitted {
		parts = append(parts, e.src[done:o.node.start], o.text)
		done = o.node.end
	}
	return strings.Join(append(parts, e.src[done:]), "")
}

// Line returns the line of the whole file on which n, or its key, starts.
func (e *Excerpt) Line(n *Node) int {
	line := e.Doc.Line(n)
	for _, o := range e.omitted {
		if o.node.start < n.head {
			line += strings.Count(o.text, "\n")
		}
	}
	return line
}

// ErrorAt returns an error placed at n.
func (e *Excerpt) ErrorAt(n *Node, cause string) error {
	if e.omitted == nil {
		return e.Doc.ErrorAt(n, cause)
	}
	return &text.Error{Line: e.Line(n), Cause: cause}
}
