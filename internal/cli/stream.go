package cli

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/term"
)

// stream is stdout or stderr. What goes through Write cannot control a terminal, whatever a file or flag put in it.
type stream struct {
	raw      io.Writer
	terminal bool
	colour   bool
	failed   error
}

func newStream(file *os.File) *stream {
	terminal := term.IsTerminal(int(file.Fd()))
	return &stream{raw: file, terminal: terminal, colour: terminal && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}
}

func (s *stream) Write(p []byte) (int, error) {
	s.exact(escape(string(p), "\n\t"))
	return len(p), s.failed
}

// exact writes text as it is.
func (s *stream) exact(text string) {
	if _, err := io.WriteString(s.raw, text); err != nil {
		s.failed = err
	}
}

func (s *stream) line(format string, args ...any) {
	s.exact(escape(fmt.Sprintf(format, args...), "\n\t") + "\n")
}

type colour string

const (
	plain  colour = ""
	red    colour = "31"
	green  colour = "32"
	yellow colour = "33"
	cyan   colour = "36"
)

func (s *stream) paint(c colour, safe string) string {
	if !s.colour || c == plain {
		return safe
	}
	return "\x1b[" + string(c) + "m" + safe + "\x1b[0m"
}

// table prints rows in aligned columns, and colours the cells that are verdicts.
func (s *stream) table(indent string, rows [][]string) {
	widths := map[int]int{}
	for _, row := range rows {
		for i := range row {
			row[i] = escape(row[i], "")
			widths[i] = max(widths[i], utf8.RuneCountInString(row[i]))
		}
	}
	var all strings.Builder
	for _, row := range rows {
		line := indent
		for i, cell := range row {
			if widths[i] > 0 {
				line += s.paint(verdictColours[cell], cell) + strings.Repeat(" ", widths[i]-utf8.RuneCountInString(cell)+2)
			}
		}
		all.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	s.exact(all.String())
}

var verdictColours = map[string]colour{
	"installed": green, "ok": green,
	"needs_update": yellow, "custom": yellow, "warn": yellow,
	"conflict": red, "error": red, "fail": red,
}

// escape spells out control characters, but for those in keep, and bytes that are not UTF-8.
func escape(text, keep string) string {
	var safe strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		piece := text[:size]
		if r == utf8.RuneError && size == 1 || (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) && !strings.ContainsRune(keep, r) {
			piece = strings.Trim(strconv.QuoteToASCII(piece), `"`)
		}
		safe.WriteString(piece)
		text = text[size:]
	}
	return safe.String()
}
