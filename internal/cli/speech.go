package cli

import (
	"errors"
	"math/rand/v2"

	"github.com/urfave/cli/v2"

	"petgen/speech"
)

// verdictView is the rule that a message breaks, or "".
type verdictView speech.Reason

func (s *session) speechCheck(c *cli.Context) (view, error) {
	validate := speech.Validate
	if c.Bool("say") {
		validate = speech.ValidateSay
	}
	reason, rejected := errors.AsType[speech.Reason](validate(c.Args().First()))
	if rejected {
		s.exit = exitFailed
	}
	return verdictView(reason), nil
}

func (v verdictView) describe(doc *document) {
	doc.OK = new(v == "")
	doc.Reason = string(v)
}

func (v verdictView) print(t terminal) {
	if v == "" {
		t.out.line("ok")
	} else {
		t.out.line("%s", speech.Reason(v).Error())
	}
}

type phraseView string

func (s *session) speechPick(c *cli.Context) (view, error) {
	phrase, err := speech.Pick(speech.Category(c.Args().First()), rand.IntN)
	if err != nil {
		return nil, usageError("%s", err)
	}
	return phraseView(phrase), nil
}

func (v phraseView) describe(doc *document) { doc.Text = string(v) }
func (v phraseView) print(t terminal)       { t.out.line("%s", v) }
