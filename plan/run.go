package plan

import (
	"errors"
	"fmt"
	"slices"

	"petgen/internal/text"
)

// Install returns the changes that bring every entry to Installed, in the order to write them.
// Only with force does it replace a custom entry or drop duplicates.
func (p *Project) Install(contents []Content, force bool) ([]Change, error) {
	if err := p.Err(); err != nil {
		return nil, err
	}
	if err := refusal(p.Classify(contents), force); err != nil {
		return nil, err
	}
	wanted := p.wanted()
	for i, e := range p.entries {
		if !wanted(e) {
			continue
		}
		if err := p.install(e, contents[i]); err != nil {
			return nil, err
		}
	}
	if err := p.dropAll(func(e Entry, _ Place) bool { return !wanted(e) }); err != nil {
		return nil, err
	}
	// What a second run would not accept, remove could not take back either.
	if f := worst(p.Classify(contents)); f.Status != Installed {
		return nil, fmt.Errorf("generator %s does not recognise its own %q once written (it reads as %s); make its match fit its template",
			p.generator, f.Name, f.Status)
	}
	return p.changes(), nil
}

// Remove returns the changes that take our entries out, in the order to write them.
// Only with force does it take custom ones too.
func (p *Project) Remove(force bool) ([]Change, error) {
	if err := p.dropAll(func(_ Entry, place Place) bool { return place.Ours || force }); err != nil {
		return nil, err
	}
	changes := p.changes()
	slices.Reverse(changes) // no config is left naming a file that is gone
	return changes, nil
}

func refusal(findings []Finding, force bool) error {
	var refusals []error
	for _, f := range findings {
		switch {
		case force || f.Lookalike:
			continue
		case f.Status == Custom:
			f.Reason += "; move it away, or replace it with --force"
		case f.Status == Conflict:
			f.Reason += "; delete all but one, or keep ours with --force"
		default:
			continue
		}
		refusals = append(refusals, &text.Error{File: f.File, Line: f.Line, Cause: f.Reason})
	}
	return errors.Join(refusals...)
}

// install leaves the entry in one place: where ours is in effect, else where a custom one was, else a new one.
func (p *Project) install(e Entry, want Content) error {
	for {
		places, err := p.find(e)
		switch {
		case err != nil:
			return err
		case len(places) == 0:
			return p.add(e, want)
		case len(places) == 1:
			return p.update(e, places[0], want)
		}
		surplus := places[0]
		if effective(places) == &places[0] {
			surplus = places[1]
		}
		if err := p.drop(e, surplus); err != nil {
			return err
		}
	}
}

// dropAll looks again after each drop, since a drop moves what follows it.
func (p *Project) dropAll(chosen func(Entry, Place) bool) error {
	for _, e := range p.entries {
		for {
			places, err := p.find(e)
			if err != nil {
				return err
			}
			i := slices.IndexFunc(places, func(place Place) bool { return chosen(e, place) })
			if i < 0 {
				break
			}
			if err := p.drop(e, places[i]); err != nil {
				return err
			}
		}
	}
	return nil
}

func inFile(path string, err error) error {
	if err == nil {
		return nil
	}
	return text.InFile(path, err)
}
