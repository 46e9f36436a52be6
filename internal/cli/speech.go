package cli

import (
	"errors"
	"math/rand/v2"

	"github.com/urfave/cli/v2"

	"petgen/speech"
)

func (s *session) speechCheck(c *cli.Context) error {
	reason, rejected := errors.AsType[speech.Reason](speech.Validate(c.Args().First()))
	s.doc.OK, s.doc.Reason = new(!rejected), string(reason)
	verdict := "ok"
	if rejected {
		s.exit, verdict = exitFailed, reason.Error()
	}
	if !s.json {
		s.out.line("%s", verdict)
	}
	return nil
}

func (s *session) speechPick(c *cli.Context) (err error) {
	if s.doc.Text, err = speech.Pick(speech.Category(c.Args().First()), rand.IntN); err != nil {
		return usageError("%s", err)
	}
	if !s.json {
		s.out.line("%s", s.doc.Text)
	}
	return nil
}
